/** Above the engine's own limits, so that it can name them, and a huge file is never read whole. */
const MOST_BYTES = 6 << 20;

export function base64Of(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split(";base64,")[1] ?? "");
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file.slice(0, MOST_BYTES));
  });
}

/** The files in a paste. One that has text too, such as cells of a spreadsheet, counts as text. */
export async function pastedFiles(event: ClipboardEvent): Promise<File[]> {
  const data = event.clipboardData;
  if (!data || (data.types.includes("text/plain") && !data.types.includes("text/uri-list"))) return [];
  if (data.files.length > 0) {
    event.preventDefault();
    return [...data.files];
  }
  if (data.types.includes("text/plain")) return [];
  // WebKitGTK keeps an image out of the event, and gives it only this way.
  const items = await navigator.clipboard.read().catch(() => []);
  const images = items.filter(({ types }) => types.includes("image/png")).map((item) => item.getType("image/png"));
  return (await Promise.all(images)).map((image) => new File([image], "Pasted image.png"));
}
