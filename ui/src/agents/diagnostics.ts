import { diagnostics } from "../host";
import { copyWhenReady } from "../notices/clipboard";

export const copyDiagnostics = () => copyWhenReady(diagnostics(), "Copied the diagnostics.");
