<script lang="ts">
  import Menu from "../components/Menu.svelte";
  import type { MenuItem } from "../components/menu";
  import { request, saveFile } from "../host";
  import type { ExportFormat } from "../host/protocol";
  import { notices } from "../notices/notices.svelte";
  import { project } from "../project/project.svelte";

  const FORMATS: { format: ExportFormat; name: string; file: string }[] = [
    { format: "markdown", name: "Markdown", file: "review.md" },
    { format: "json", name: "JSON", file: "review.json" },
    { format: "sarif", name: "SARIF", file: "review.sarif" },
  ];

  const exported = (format: ExportFormat) =>
    request({ type: "export_review", threadId: project.threadId ?? "", format });

  async function copy(format: ExportFormat, name: string) {
    // WebKit lets a page write to the clipboard only during the click, so the text is promised.
    const text = exported(format).then((text) => new Blob([text], { type: "text/plain" }));
    const copying = navigator.clipboard.write([new ClipboardItem({ "text/plain": text })]);
    if (await notices.attempt(Promise.all([text, copying]))) notices.confirm(`Copied the review as ${name}.`);
  }

  const items: MenuItem[] = [
    ...FORMATS.map(({ format, name }) => ({ label: `Copy as ${name}`, onselect: () => copy(format, name) })),
    ...FORMATS.map(({ format, name, file }, index) => ({
      label: `Save as ${name}…`,
      heading: index === 0 ? "" : undefined,
      onselect: () => notices.attempt(exported(format).then((text) => saveFile(file, text))),
    })),
  ];
</script>

<Menu label="Export" chevron={false} {items}>Export</Menu>
