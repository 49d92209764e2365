<script lang="ts">
  import { agentItems } from "../agents/menu";
  import Button from "../components/Button.svelte";
  import Menu from "../components/Menu.svelte";
  import type { AgentChoice, Review } from "../host/protocol";
  import { project } from "../project/project.svelte";
  import { takeStep } from "./actions";

  interface Props {
    review: Review;
    findings: number[];
    label: string;
    onstart?: () => void;
  }

  /** Has findings fixed by the review's author, and asks who when it has none. */
  let { review, findings, label, onstart }: Props = $props();

  const title = $derived(review.verdict === "incomplete" ? "Finish the review first." : undefined);
  const disabled = $derived(project.working || title !== undefined);

  async function fix(author?: AgentChoice) {
    if (await takeStep(review, { type: "fix", findings }, author)) onstart?.();
  }
</script>

{#if review.author || disabled}
  <Button {disabled} {title} onclick={() => fix()}>{label}</Button>
{:else}
  {const items = $derived(
    agentItems(false, fix).map((item, index) => ({
      ...item,
      heading: index ? undefined : "Who makes the fixes",
    })),
  )}
  <Menu {label} {items}>{label}</Menu>
{/if}
