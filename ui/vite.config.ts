import { svelte } from "@sveltejs/vite-plugin-svelte";
import { svelteTesting } from "@testing-library/svelte/vite";
import { defineConfig } from "vitest/config";

export default defineConfig({
  plugins: [svelte(), svelteTesting()],
  build: {
    target: ["safari17", "chrome120"],
    // The content security policy refuses `data:` fonts.
    assetsInlineLimit: 0,
    modulePreload: { polyfill: false },
    reportCompressedSize: false,
    // The largest chunks are grammars, which only the highlighter's worker loads.
    chunkSizeWarningLimit: 1000,
  },
  worker: { format: "es" },
  test: {
    environment: "jsdom",
    setupFiles: "test-setup.ts",
    include: ["src/**/*.test.ts"],
    css: { include: /tokens/ },
    testTimeout: 60_000,
  },
});
