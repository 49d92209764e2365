/** Something that the user can do from anywhere in the window. */
export interface Action {
  menu: "File" | "Thread" | "Mode" | "Changes" | "View" | "Help";
  name: string;
  /** Pressed with Ctrl, or Command on macOS. A capital letter stands for Shift as well. */
  key?: string;
  /** Whether it can be done now. */
  when?: () => boolean;
  /** A promise that it returns may reject with a `Failure`, which is shown. */
  run: () => unknown;
}
