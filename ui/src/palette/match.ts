/** Those whose name or menu holds every typed word. Names that begin with the first word come first. */
export function matching<Entry extends { name: string; menu: string }>(entries: Entry[], typed: string): Entry[] {
  const words = typed.toLowerCase().trim().split(/\s+/);
  const holdsAll = (text: string) => words.every((word) => text.toLowerCase().includes(word));
  const rank = ({ name }: Entry) => (holdsAll(name) ? Number(!name.toLowerCase().startsWith(words[0] ?? "")) : 2);
  return entries.filter(({ name, menu }) => holdsAll(`${menu} ${name}`)).sort((a, b) => rank(a) - rank(b));
}
