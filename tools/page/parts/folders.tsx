import type { JSX } from "preact";
import type { Folder } from "../answers";
import { type Answer, isReport, pollMs, useAnswer } from "../ask";
import { duration } from "../format";

export function useFolders(): Answer<Folder[]> {
  return useAnswer<Folder[]>({ path: "folders" }, pollMs);
}

/** The most recently written first. */
export function newest(folders: Folder[]): Folder[] {
  return folders.toSorted((a, b) => (a.age ?? Infinity) - (b.age ?? Infinity) || 0);
}

export function Age({ folder: { age } }: { folder: Folder }): JSX.Element {
  const liveSeconds = 30;
  if (isReport || age === null) return <></>;
  return age < liveSeconds ? <small class="live">live</small> : <small>{duration(age)} ago</small>;
}

export function NoFolders({ kind, command }: { kind: string; command: string }): JSX.Element {
  return (
    <section class="panel empty">
      <h1>No {kind}s here yet</h1>
      <p>They appear as they start, in any folder that the server was given:</p>
      <pre>{`outback serve runs\n${command}`}</pre>
    </section>
  );
}
