// What is chosen from a list can also be typed, as on the command line.

import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Catalog, Folder } from "../answers";
import { useAnswer } from "../ask";
import { drawings } from "../board/drawings";

interface Choice {
  label: string;
  value: string;
  /** Their titles and values. */
  options: [string, string][];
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
      {options.map(([title, option]) => (
        <option key={option} value={option}>
          {title}
        </option>
      ))}
    </select>
  );
}

/** Keeps what is being typed until it is left or entered, whatever is drawn meanwhile. */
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

function SpecField(props: Choice & { children?: JSX.Element | false }): JSX.Element {
  const { label, value, options, onChange } = props;
  const listed = options.some(([, option]) => option === value);
  return (
    <div class="field">
      <span>{label}</span>
      <Select {...props} options={listed ? options : [...options, ["As typed", value]]} />
      <Text label={`${label}, as text`} value={value} onChange={onChange} />
      {props.children}
    </div>
  );
}

export function GameField(
  props: { catalog: Catalog } & Pick<Choice, "value" | "onChange">,
): JSX.Element {
  const options = props.catalog.games.flatMap(({ name }): [string, string][] => {
    const { title, variants } = drawings.get(name) ?? { title: name, variants: [["", name]] };
    return variants.map(([variant, spec]) => [variant ? `${title}, ${variant}` : title, spec]);
  });
  return <SpecField label="Game" options={options} {...props} />;
}

export interface Bot {
  spec: string;
  /** The id of the run whose network it plays, if not the shipped one. */
  run: string;
}

export function BotField(props: {
  label: string;
  catalog: Catalog;
  /** The game's strongest kind of bot. */
  house: string;
  bot: Bot;
  onChange: (bot: Bot) => void;
}): JSX.Element {
  const { label, catalog, house, bot, onChange } = props;
  const runs = useAnswer<Folder[]>({ path: "folders" }).value?.filter(({ kind }) => kind === "run");
  const usesNetwork = (spec: string): boolean => /^net\b/i.test(spec);
  const options: [string, string][] = [
    ["Random moves", "random"],
    ["Greedy", "greedy"],
    house === "net" ? ["Network, no search", "net:sims=0"] : ["A glance", `${house}:sims=100`],
    ["Quick search", `${house}:ms=100`],
    ["Full search", `${house}:ms=1000`],
    ["Long search", `${house}:ms=5000`],
    ...catalog.defined.map((name): [string, string] => [name, name]),
  ];
  const shipped = house === "net";
  if (!shipped && runs?.length) options.push(["A run's network", "net:ms=100"]);
  return (
    <SpecField
      label={label}
      value={bot.spec}
      options={options}
      onChange={(spec) => {
        onChange({ spec, run: usesNetwork(spec) ? bot.run : "" });
      }}
    >
      {usesNetwork(bot.spec) && runs !== undefined && runs.length > 0 && (
        <Select
          label={`${label}'s network`}
          value={bot.run}
          options={[
            [shipped ? "The shipped network" : "Choose a run", ""],
            ...runs.map(({ name, id }): [string, string] => [`The best of ${name}`, id]),
          ]}
          onChange={(run) => {
            onChange({ ...bot, run });
          }}
        />
      )}
    </SpecField>
  );
}

/** `onMove` says whether the move was played. If it was not, it stays to be corrected. */
export function MoveField({
  onMove,
}: {
  onMove?: (move: string) => Promise<boolean>;
}): JSX.Element {
  const [typed, setTyped] = useState("");
  return (
    <form
      class="row"
      onSubmit={(event) => {
        event.preventDefault();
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
      <button disabled={!onMove || typed.trim() === ""}>Move</button>
    </form>
  );
}
