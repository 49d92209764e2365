<script lang="ts">
  import Menu from "../components/Menu.svelte";
  import type { MenuItem } from "../components/menu";
  import { request, saveFile } from "../host";
  import type { ExportFormat } from "../host/protocol";
  import { copyWhenReady } from "../notices/clipboard";
  import { notices } from "../notices/notices.svelte";
  import { project } from "../project/project.svelte";

  const FORMATS: { format: ExportFormat; name: string; file: string }[] = [
    { format: "markdown", name: "Markdown", file: "review.md" },
    { format: "json", name: "JSON", file: "review.json" },
    { format: "sarif", name: "SARIF", file: "review.sarif" },
  ];

  const exported = (format: ExportFormat) =>
    request({ type: "export_review", threadId: project.threadId ?? "", format });

  const copy = (format: ExportFormat, name: string) => copyWhenReady(exported(format), `Copied the review as ${name}.`);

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
