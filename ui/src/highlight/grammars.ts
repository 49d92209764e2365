const GRAMMARS = {
  c: () => import("shiki/langs/c.mjs"),
  cpp: () => import("shiki/langs/cpp.mjs"),
  csharp: () => import("shiki/langs/csharp.mjs"),
  css: () => import("shiki/langs/css.mjs"),
  dart: () => import("shiki/langs/dart.mjs"),
  diff: () => import("shiki/langs/diff.mjs"),
  docker: () => import("shiki/langs/docker.mjs"),
  elixir: () => import("shiki/langs/elixir.mjs"),
  go: () => import("shiki/langs/go.mjs"),
  graphql: () => import("shiki/langs/graphql.mjs"),
  haskell: () => import("shiki/langs/haskell.mjs"),
  hcl: () => import("shiki/langs/hcl.mjs"),
  html: () => import("shiki/langs/html.mjs"),
  ini: () => import("shiki/langs/ini.mjs"),
  java: () => import("shiki/langs/java.mjs"),
  json: () => import("shiki/langs/json.mjs"),
  kotlin: () => import("shiki/langs/kotlin.mjs"),
  lua: () => import("shiki/langs/lua.mjs"),
  make: () => import("shiki/langs/make.mjs"),
  markdown: () => import("shiki/langs/markdown.mjs"),
  nix: () => import("shiki/langs/nix.mjs"),
  php: () => import("shiki/langs/php.mjs"),
  powershell: () => import("shiki/langs/powershell.mjs"),
  proto: () => import("shiki/langs/proto.mjs"),
  python: () => import("shiki/langs/python.mjs"),
  r: () => import("shiki/langs/r.mjs"),
  ruby: () => import("shiki/langs/ruby.mjs"),
  rust: () => import("shiki/langs/rust.mjs"),
  scala: () => import("shiki/langs/scala.mjs"),
  scss: () => import("shiki/langs/scss.mjs"),
  shellscript: () => import("shiki/langs/shellscript.mjs"),
  sql: () => import("shiki/langs/sql.mjs"),
  svelte: () => import("shiki/langs/svelte.mjs"),
  swift: () => import("shiki/langs/swift.mjs"),
  toml: () => import("shiki/langs/toml.mjs"),
  tsx: () => import("shiki/langs/tsx.mjs"),
  typescript: () => import("shiki/langs/typescript.mjs"),
  vue: () => import("shiki/langs/vue.mjs"),
  xml: () => import("shiki/langs/xml.mjs"),
  yaml: () => import("shiki/langs/yaml.mjs"),
  zig: () => import("shiki/langs/zig.mjs"),
};

type Language = keyof typeof GRAMMARS;

/** Other names, file extensions and whole file names. */
const ALIASES: Partial<Record<Language, string[]>> = {
  c: ["h"],
  cpp: ["c++", "cc", "cxx", "hpp", "hh", "hxx"],
  csharp: ["cs", "c#"],
  diff: ["patch"],
  docker: ["dockerfile"],
  elixir: ["ex", "exs"],
  go: ["golang"],
  graphql: ["gql"],
  haskell: ["hs"],
  hcl: ["tf", "terraform"],
  html: ["htm"],
  ini: ["cfg", "conf", "env", "properties"],
  json: ["jsonc", "jsonl", "json5"],
  kotlin: ["kt", "kts"],
  make: ["makefile", "mk"],
  markdown: ["md", "mdx"],
  powershell: ["ps1", "pwsh"],
  proto: ["protobuf"],
  python: ["py", "pyi"],
  ruby: ["rb", "gemfile", "rakefile"],
  rust: ["rs"],
  shellscript: ["sh", "bash", "zsh", "shell", "console", "envrc"],
  tsx: ["js", "jsx", "mjs", "cjs", "javascript"],
  typescript: ["ts", "mts", "cts"],
  xml: ["svg", "plist", "csproj"],
  yaml: ["yml"],
};

export function findGrammar(nameOrPath: string) {
  const word =
    nameOrPath
      .toLowerCase()
      .split(/[./\\]/)
      .at(-1) ?? "";
  const name = (Object.keys(GRAMMARS) as Language[]).find((name) => name === word || ALIASES[name]?.includes(word));
  return name && { name, load: GRAMMARS[name] };
}
