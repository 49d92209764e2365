<script lang="ts">
  import Button from "../components/Button.svelte";
  import FailureBox from "../components/FailureBox.svelte";
  import Composer from "../composer/Composer.svelte";
  import DemoBanner from "../demo/DemoBanner.svelte";
  import OpenThreadWatcher from "../history/OpenThreadWatcher.svelte";
  import { onCue } from "../host";
  import { layout } from "../layout/layout.svelte";
  import Splitter from "../layout/Splitter.svelte";
  import Notices from "../notices/Notices.svelte";
  import Shortcuts from "../palette/Shortcuts.svelte";
  import { openSideWhenCalm } from "../side/calm.svelte";
  import { side } from "../side/side.svelte";
  import Sidebar from "../sidebar/Sidebar.svelte";
  import TrustBanner from "../trust/TrustBanner.svelte";
  import Announcer from "./Announcer.svelte";
  import { ACTIONS, openThread } from "./commands";
  import Dialogs from "./Dialogs.svelte";
  import { project } from "./project.svelte";
  import ThreadHeader from "./ThreadHeader.svelte";
  import { lookAgain } from "./updates";
  import Welcome from "./Welcome.svelte";

  /** Markdown is the largest part of the page, and the first paint does not wait for it. */
  const conversation = import("../conversation/Conversation.svelte");

  function onkeydown(event: KeyboardEvent) {
    if (event.key === "Escape") layout.drawerOpen = false;
  }

  $effect(() => onCue((cue) => cue.type === "thread" && openThread(cue.threadId)));
</script>

<svelte:window {onkeydown} onfocus={lookAgain} />

<div class="window">
  {#if layout.sidebarDocked}
    <section class="resizable" aria-label="Project">
      <div class="column" style:width="{layout.sidebar.value}px"><Sidebar /></div>
      <Splitter
        label="Sidebar width"
        width={layout.sidebar}
        direction={1}
        onresize={(to) => layout.resize("sidebar", to)}
      />
    </section>
  {:else if layout.drawerOpen}
    <section class="drawer" aria-label="Project" tabindex="-1" {@attach (drawer) => drawer.focus()}>
      <Sidebar />
    </section>
    <button
      type="button"
      class="scrim"
      aria-label="Close the threads"
      onclick={() => (layout.drawerOpen = false)}
    ></button>
  {/if}

  <main class={["column", { covered: layout.sideCovers }]} {@attach openSideWhenCalm}>
    {#if !layout.sidebarDocked && !layout.drawerOpen}
      <h1 class="visually-hidden">{project.info?.name}</h1>
    {/if}
    <ThreadHeader />
    {#if window.__TERCET__.demo}
      <DemoBanner suggestions={window.__TERCET__.demo} />
    {/if}
    <TrustBanner />
    {#each project.transcript ? [project.transcript] : [] as transcript (transcript)}
      {#if transcript.failure}
        <div class="failure">
          <FailureBox failure={transcript.failure}><Button onclick={transcript.reload}>Try again</Button></FailureBox>
        </div>
      {:else if transcript.loaded}
        {#await conversation then { default: Conversation }}
          <Conversation {transcript} />
        {/await}
      {/if}
    {:else}
      <Welcome />
    {/each}
    <Composer />
  </main>

  {#if side.open}
    <aside class={["resizable", { grow: layout.sideCovers }]} aria-label="Changes and findings">
      {#if !layout.sideCovers}
        <Splitter
          label="Side column width"
          width={layout.side}
          direction={-1}
          onresize={(to) => layout.resize("side", to)}
        />
      {/if}
      <div class="column" style:width={layout.sideCovers ? "100%" : `${layout.side.value}px`}>
        {#await import("../side/SideColumn.svelte") then { default: SideColumn }}
          {#key project.threadId}
            <SideColumn closable={layout.sideCovers} />
          {/key}
        {/await}
      </div>
    </aside>
  {/if}
</div>

<Shortcuts actions={ACTIONS} />
<Dialogs />
<Notices />
<Announcer />
<OpenThreadWatcher />

<style>
  .window {
    display: flex;
    height: 100%;
  }

  .resizable {
    display: flex;
  }

  .column {
    display: flex;
    flex: none;
    flex-direction: column;
    min-width: 0;
  }

  main.column {
    --measure: 840px;
    --gutter: clamp(8px, 1.7vw, 24px);
    flex: 1;
  }

  main > :global(:last-child) {
    margin-top: auto;
  }

  .covered {
    position: absolute;
    inset: 0;
    visibility: hidden;
  }

  .failure {
    padding: var(--gutter);
  }

  .drawer {
    position: fixed;
    z-index: 4;
    inset: 0 auto 0 0;
    width: 250px;
    outline: none;
    box-shadow: var(--shadow);
  }

  .scrim {
    position: fixed;
    z-index: 3;
    inset: 0;
    background: #00000050;
    cursor: default;
  }
</style>
