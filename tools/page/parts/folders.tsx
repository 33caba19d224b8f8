import type { JSX } from "preact";
import { useLayoutEffect } from "preact/hooks";
import type { Folder } from "../answers";
import { type Answer, isReport, pollMs, useAnswer } from "../ask";
import { duration } from "../format";
import { amend, go, type View } from "../route";
import { folderOptions, Select } from "./fields";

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

/** The folder that the address names, or else the newest outside a study, which it then names. */
// eslint-disable-next-line @typescript-eslint/no-unnecessary-type-parameters -- as with useAnswer
export function useChosenFolder<T>(
  folders: Folder[],
  query: URLSearchParams,
): { id: string; summary?: T; error?: string } {
  const named = query.get("id");
  const id = named ?? (newest(folders).find(({ study }) => !study) ?? folders[0])?.id ?? "";
  useLayoutEffect(() => {
    if (named === null) amend({ id });
  }, [named, id]);
  const { value, error, stale } = useAnswer<T>(
    { path: `folders/${encodeURIComponent(id)}` },
    pollMs,
  );
  const listed = folders.some((each) => each.id === id);
  return { id, summary: listed && !stale ? value : undefined, error };
}

export function FolderHeading(props: {
  view: View;
  label: string;
  folders: Folder[];
  id: string;
}): JSX.Element {
  const { view, label, folders, id } = props;
  const folder = folders.find((each) => each.id === id);
  return (
    <div class="row">
      <h1 class="grow">
        {folder?.name} {folder && <Age folder={folder} />}
      </h1>
      {(folders.length > 1 || !folder) && (
        <Select
          label={label}
          value={id}
          options={folderOptions(folders)}
          onChange={(chosen) => {
            go(view, { id: chosen });
          }}
        />
      )}
    </div>
  );
}

export function NoFolders({ kinds, command }: { kinds: string; command: string }): JSX.Element {
  return (
    <section class="panel empty">
      <h1>No {kinds} here yet</h1>
      <p>They appear as they start, in any folder that the server was given:</p>
      <pre>{`outback serve runs\n${command}`}</pre>
    </section>
  );
}
