// What is chosen from a list can also be typed, as on the command line.

import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";
import type { Catalog, Folder } from "../answers";
import { useAnswer } from "../ask";
import { drawings } from "../board/drawings";
import type { Level } from "./levels";

/** Its title, its value, and any heading that it goes under. */
export type Option = [string, string, string?];

interface Choice {
  label: string;
  value: string;
  options: Option[];
  onChange: (value: string) => void;
}

export function Select({ label, value, options, onChange }: Choice): JSX.Element {
  return (
    <select
      aria-label={label}
      value={value}
      onChange={(event) => {
        onChange(event.currentTarget.value);
      }}
    >
      {[...Map.groupBy(options, ([, , heading]) => heading)].map(([heading, own]) => {
        const listed = own.map(([title, option]) => (
          <option key={option} value={option}>
            {title}
          </option>
        ));
        return heading === undefined ? listed : <optgroup label={heading}>{listed}</optgroup>;
      })}
    </select>
  );
}

/** A study's own folders go last, under its name. */
export function folderOptions(folders: Folder[], prefix = ""): Option[] {
  return folders
    .toSorted((a, b) => Number(a.study !== null) - Number(b.study !== null))
    .map(({ name, id, study }) => [
      prefix + (study ? name.replace(`${study.name}/`, "") : name),
      id,
      study?.name,
    ]);
}

/** Unlike a disabled button, one that has nothing to do keeps the focus. */
export function Button(
  props: { enabled: boolean; onPress?: () => void } & JSX.IntrinsicElements["button"],
): JSX.Element {
  const { enabled, onPress, ...rest } = props;
  return <button {...rest} aria-disabled={!enabled} onClick={enabled ? onPress : undefined} />;
}

/** Its text is the person's from when it has the focus until it is left or entered. */
export function Text(props: Omit<Choice, "options"> & { placeholder?: string }): JSX.Element {
  const [draft, setDraft] = useState<string>();
  return (
    <input
      type="text"
      aria-label={props.label}
      placeholder={props.placeholder}
      spellcheck={false}
      autocapitalize="off"
      value={draft ?? props.value}
      onFocus={(event) => {
        setDraft(event.currentTarget.value);
      }}
      onBlur={() => {
        setDraft(undefined);
      }}
      onInput={(event) => {
        setDraft(event.currentTarget.value);
      }}
      onChange={(event) => {
        setDraft(undefined);
        props.onChange(event.currentTarget.value.trim());
      }}
    />
  );
}

export function Field(props: { label: string; children: ComponentChildren }): JSX.Element {
  return (
    <div class="field">
      <span>{props.label}</span>
      {props.children}
    </div>
  );
}

/** A list that also shows a value which was typed instead. */
function OpenSelect(props: Choice): JSX.Element {
  const { label, value, options } = props;
  const listed = options.some(([, option]) => option === value);
  return (
    <Field label={label}>
      <Select {...props} options={listed ? options : [...options, [value, value]]} />
    </Field>
  );
}

/** The same choice as text, as on the command line. */
export function SpecField(props: Omit<Choice, "options">): JSX.Element {
  return (
    <Field label={props.label}>
      <Text {...props} label={`${props.label}, as text`} />
    </Field>
  );
}

export function GameField(
  props: { catalog: Catalog } & Pick<Choice, "value" | "onChange">,
): JSX.Element {
  const options = props.catalog.games.flatMap(({ name }): [string, string][] => {
    const { title, variants } = drawings.get(name) ?? { title: name, variants: [["", name]] };
    return variants.map(([variant, spec]) => [variant ? `${title}, ${variant}` : title, spec]);
  });
  return <OpenSelect label="Game" options={options} {...props} />;
}

export function BotField(
  props: { catalog: Catalog; levels: Level[] } & Omit<Choice, "options">,
): JSX.Element {
  const options = [
    ...props.levels.map(({ name, about, spec }): [string, string] => [`${name}: ${about}`, spec]),
    ...props.catalog.defined.map((name): [string, string] => [name, name]),
  ];
  return <OpenSelect {...props} options={options} />;
}

/** Whether two games differ only in house rules, so that one's positions and networks suit both. */
export function sharesPositions(a: string, b: string): boolean {
  const kind = (spec: string): string =>
    `${spec.split(":")[0]?.trim() ?? ""} ${/players=(\d)/.exec(spec)?.[1] ?? 2}`;
  return kind(a.toLowerCase()) === kind(b.toLowerCase());
}

export function usesNetwork(bot: string): boolean {
  return /^net\b/i.test(bot);
}

/** Whose network a `net` plays: the shipped one, or that of a run for the same game. */
export function NetworkField(
  props: { game: string; bot: string } & Omit<Choice, "options">,
): JSX.Element {
  const { game, bot, label } = props;
  const runs = useAnswer<Folder[]>(usesNetwork(bot) ? { path: "networks", body: { game } } : null);
  if (runs.stale || !runs.value?.length) return <></>;
  const options: Option[] = [
    ["The shipped network", ""],
    ...folderOptions(runs.value, "The best of "),
  ];
  return (
    <Field label="Network">
      <Select {...props} label={`${label}'s network`} options={options} />
    </Field>
  );
}

/** `onMove` says whether the move was played. If it was not, it stays to be corrected. */
export function MoveField({
  onMove,
  children,
}: {
  onMove?: (move: string) => Promise<boolean>;
  children?: ComponentChildren;
}): JSX.Element {
  const [typed, setTyped] = useState("");
  return (
    <form
      class="row"
      onSubmit={(event) => {
        event.preventDefault();
        if (typed.trim() === "") return;
        void onMove?.(typed).then((played) => {
          if (played) setTyped("");
        });
      }}
    >
      <input
        type="text"
        aria-label="Type a move"
        placeholder="Or type a move"
        spellcheck={false}
        value={typed}
        onInput={(event) => {
          setTyped(event.currentTarget.value);
        }}
      />
      <Button enabled={onMove !== undefined && typed.trim() !== ""}>Move</Button>
      {children}
    </form>
  );
}
