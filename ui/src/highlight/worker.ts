import { createHighlighterCoreSync } from "shiki/core";
import { createJavaScriptRegexEngine } from "shiki/engine/javascript";
import type { Job, JobResult, Token } from ".";
import { findGrammar } from "./grammars";

const PLAIN = "var(--text)";

const SCOPES = {
  [PLAIN]: ["keyword.operator", "meta.template.expression"],
  "var(--syntax-keyword)": ["keyword", "storage", "keyword.operator.word", "keyword.operator.new", "entity.name.tag"],
  "var(--syntax-string)": ["string", "markup.inline.raw"],
  "var(--syntax-constant)": ["constant", "variable.language", "entity.other.attribute-name"],
  "var(--syntax-function)": [
    "entity.name.function",
    "support.function",
    "support.type.property-name",
    "markup.heading",
  ],
  "var(--syntax-type)": ["entity.name.type", "entity.name.class", "support.type", "support.class"],
  "var(--syntax-comment)": ["comment"],
  "var(--green)": ["markup.inserted"],
  "var(--red)": ["markup.deleted"],
};

const theme = {
  name: "tercet",
  fg: PLAIN,
  bg: "var(--bg)",
  settings: Object.entries(SCOPES).map(([foreground, scope]) => ({ scope, settings: { foreground } })),
};

const highlighter = createHighlighterCoreSync({
  themes: [theme],
  langs: [],
  engine: createJavaScriptRegexEngine({ forgiving: true }),
});

async function tokenize({ code, language }: Job): Promise<Token[][] | undefined> {
  const grammar = findGrammar(language);
  if (!grammar) return undefined;
  await highlighter.loadLanguage(grammar.load);
  const lines = highlighter.codeToTokensBase(code, {
    lang: grammar.name,
    theme: theme.name,
    tokenizeMaxLineLength: 2000,
    // A grammar's first line also pays for compiling its patterns, which on a busy machine outlasts the default.
    tokenizeTimeLimit: 5000,
  });
  return lines.map((line) =>
    line.map(({ content, color }) => ({ text: content, color: color === PLAIN ? undefined : color })),
  );
}

self.onmessage = async ({ data }: MessageEvent<Job>) => {
  const lines = await tokenize(data).catch(() => undefined);
  self.postMessage({ id: data.id, lines } satisfies JobResult);
};
