<script lang="ts">
  import { attemptName } from "../attempts/name";
  import Menu from "../components/Menu.svelte";
  import type { MenuItem } from "../components/menu";
  import Select from "../components/Select.svelte";
  import { request } from "../host";
  import type { ReviewScope } from "../host/protocol";
  import { notices } from "../notices/notices.svelte";
  import { project } from "../project/project.svelte";
  import { isOpen, side } from "../side/side.svelte";

  const NAMES: Record<ReviewScope["type"], string> = {
    uncommitted: "Uncommitted",
    branch: "This branch",
    commit: "A commit",
    turn: "A turn",
    paths: "Files and folders",
    attempt: "An attempt",
  };

  let { value: scope, onchange }: { value: ReviewScope; onchange: (scope: ReviewScope) => void } = $props();
  let bases = $state.raw<string[]>([]);
  const turns = $derived(
    (side.changes?.turns ?? []).map(({ turnId }, index) => ({ value: turnId, label: `Turn ${index + 1}` })),
  );

  const attempts = $derived(
    side.attempts.filter(isOpen).map((attempt) => ({ value: attempt.id, label: attemptName(attempt) })),
  );

  function loadBases() {
    if (project.info?.isGit) request({ type: "bases" }).then((found) => (bases = found), notices.fail);
  }

  $effect(loadBases);

  const items = $derived.by(() => {
    const outsideGit = project.info?.isGit ? undefined : "This folder is not in git.";
    const item = (offered: ReviewScope, obstacle?: string): MenuItem => ({
      label: NAMES[offered.type],
      note: obstacle,
      disabled: obstacle !== undefined,
      checked: offered.type === scope.type,
      onselect: () => offered.type !== scope.type && onchange(offered),
    });
    const [base, turn] = [bases[0], turns.at(-1)];
    return [
      item({ type: "uncommitted" }, outsideGit),
      item(
        { type: "branch", base: base ?? "" },
        outsideGit ?? (base ? undefined : "There is no other branch to compare with."),
      ),
      item({ type: "commit", commit: "HEAD" }, outsideGit),
      item({ type: "turn", turnId: turn?.value ?? "" }, turn ? undefined : "No turn of this thread has changed files."),
      item({ type: "paths", paths: [] }),
      ...attempts.slice(-1).map(({ value }) => item({ type: "attempt", attemptId: value })),
    ];
  });

  const splitPaths = (text: string) => text.split(",").flatMap((path) => path.trim() || []);
</script>

<Menu label="What to review" {items} onopen={loadBases}>{NAMES[scope.type]}</Menu>
{#if scope.type === "branch"}
  <span class="small dim">against</span>
  <Select
    label="Base branch"
    value={scope.base}
    placeholder={scope.base}
    options={bases.map((base) => ({ value: base, label: base }))}
    onchange={(base) => onchange({ type: "branch", base })}
  />
{:else if scope.type === "turn"}
  <Select
    label="Turn to review"
    value={scope.turnId}
    options={turns}
    onchange={(turnId) => onchange({ type: "turn", turnId })}
  />
{:else if scope.type === "attempt"}
  <Select
    label="Attempt to review"
    value={scope.attemptId}
    options={attempts}
    onchange={(attemptId) => onchange({ type: "attempt", attemptId })}
  />
{:else if scope.type === "commit"}
  <input
    class="field mono"
    type="text"
    size="12"
    aria-label="Commit to review"
    spellcheck="false"
    defaultValue={scope.commit}
    oninput={(event) => onchange({ type: "commit", commit: event.currentTarget.value.trim() })}
  >
{:else if scope.type === "paths"}
  <input
    class="field mono"
    type="text"
    size="24"
    aria-label="Paths to review, with commas between"
    placeholder="src, docs/api.md"
    spellcheck="false"
    defaultValue={scope.paths.join(", ")}
    oninput={(event) => onchange({ type: "paths", paths: splitPaths(event.currentTarget.value) })}
  >
{/if}

<style>
  input {
    height: 26px;
    padding-block: 0;
  }
</style>
