#[cfg(target_os = "linux")]
fn main() -> std::process::ExitCode {
    tercet_bench::run()
}

#[cfg(not(target_os = "linux"))]
fn main() -> Result<(), &'static str> {
    Err("the benchmarks need Linux, whose namespaces isolate the agent CLIs")
}
