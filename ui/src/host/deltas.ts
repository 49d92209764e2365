import type { StreamEvent, Update } from "./protocol";

/** A delta with `pieces` stands for that many events, and has the last one's number. */
export type Joined = StreamEvent & { pieces?: string[] };

/** In a batch, a bare text is the event that follows the delta before it, and differs only in number and text. */
export function joinDeltas(batch: (Update | string)[]): Update[] {
  const updates: Update[] = [];
  for (const entry of batch) {
    const last = updates.at(-1);
    if (typeof entry !== "string") updates.push(entry);
    else if (last?.type === "event" && "text" in last.event) {
      const event: Joined & { text: string } = last.event;
      event.pieces ??= [event.text];
      event.pieces.push(entry);
      event.text += entry;
      event.seq += 1;
    }
  }
  return updates;
}

export const firstSeq = (event: Joined) => event.seq + 1 - (event.pieces?.length ?? 1);

/** Without the pieces up to number `seq`. */
export function partAfter(event: Joined, seq: number): StreamEvent {
  if (!event.pieces || !("text" in event)) return event;
  return { ...event, text: event.pieces.slice(seq - event.seq).join("") };
}
