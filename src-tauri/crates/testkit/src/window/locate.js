/** The elements that a `Target` (target.rs) stands for, in document order. */
// biome-ignore lint/correctness/noUnusedVariables: page.rs appends the script that calls it.
function locate({ selector, name, within }) {
  const containers = within ? locate(within) : [document];
  const shown = containers
    .flatMap((container) => [...container.querySelectorAll(selector)])
    .filter((element) => element.checkVisibility({ visibilityProperty: true }));
  if (name === null) return shown;
  const nameOf = (element) =>
    // biome-ignore lint/performance/useDomNodeTextContent: a test reads only the text that shows.
    (element.ariaLabel || element.labels?.[0]?.innerText || element.innerText || element.placeholder || "")
      .replace(/\s+/g, " ")
      .trim();
  const fits = [(own) => own === name, (own) => own.startsWith(name), (own) => own.includes(name)];
  return fits.map((fit) => shown.filter((element) => fit(nameOf(element)))).find((found) => found.length) ?? [];
}
