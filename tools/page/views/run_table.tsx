// Every run at a glance: how strong it is among its like, and whether it is still improving.

import type { JSX } from "preact";
import type { Folder, RunBrief } from "../answers";
import { pollMs, useAnswer } from "../ask";
import { compact, counted, duration, sentence, whole } from "../format";
import { Age } from "../parts/folders";
import { penOf, swatchOf } from "../parts/pens";
import { link } from "../route";

export const trends = { stronger: "Yes", undecided: "No clear gain", weaker: "Getting weaker" };

interface Props {
  runs: Folder[];
  /** The runs of studies, each of which is one row. */
  folded: Folder[];
  shown: Folder[];
  onShow: (ids: string[]) => void;
}

function Row({
  folder,
  brief,
  shown,
  onShow,
}: Props & { folder: Folder; brief?: RunBrief }): JSX.Element {
  const index = shown.indexOf(folder);
  const { latest, standing, trend } = brief ?? {};
  const others = shown.map(({ id }) => id).filter((id) => id !== folder.id);
  return (
    <tr class="run">
      <td class="text">
        <label class="check">
          <input
            type="checkbox"
            checked={index >= 0}
            onChange={() => {
              onShow(index >= 0 ? others : [...others, folder.id]);
            }}
          />
          <b>{folder.name}</b>
          {index >= 0 && <span class="swatch" style={{ background: swatchOf(penOf(index)) }} />}
          <Age folder={folder} />
        </label>
      </td>
      <td class="text">{standing?.text}</td>
      <td class={`text ${trend?.verdict ?? "faint"}`} title={trend ? sentence(trend.text) : ""}>
        {trend ? trends[trend.verdict] : standing && "Too early to say"}
      </td>
      <td class="minor">{latest && whole(latest.games)}</td>
      <td class="minor">{latest && duration(latest.seconds)}</td>
      <td class="minor">
        {latest && compact(latest.seconds ? (latest.games ?? 0) / latest.seconds : null)}
      </td>
    </tr>
  );
}

export function RunTable(props: Props): JSX.Element {
  const briefs = useAnswer<Record<string, RunBrief | undefined>>({ path: "runs" }, pollMs).value;
  const standingOf = ({ id }: Folder): RunBrief["standing"] => briefs?.[id]?.standing ?? null;
  const gameOf = ({ id }: Folder): string => briefs?.[id]?.game ?? "";
  // Those with no score come first, since a run that has just started is one of them.
  const groups = [
    ...Map.groupBy(props.runs, (run) => `${gameOf(run)} ${standingOf(run)?.measure ?? ""}`),
  ].toSorted(([a], [b]) => a.localeCompare(b));
  const studies = Map.groupBy(props.folded, ({ study }) => study?.id);
  return (
    <div class="scroll tall" tabindex={0}>
      <table class="runs">
        <thead>
          <tr>
            <th class="text">Run</th>
            <th class="text">Last score</th>
            <th class="text">Still improving?</th>
            <th class="minor">Games</th>
            <th class="minor">Time</th>
            <th class="minor">Games a second</th>
          </tr>
        </thead>
        <tbody>
          {[...studies].map(([study, own]) => (
            <tr key={study}>
              <td class="text" colspan={6}>
                <a href={link("runs", { study })}>{own[0]?.study?.name}</a>{" "}
                <small>a study, with {counted(own.length, "run")}</small>
              </td>
            </tr>
          ))}
        </tbody>
        {groups.map(([key, own]) => {
          const ranked = own.toSorted(
            (a, b) => (standingOf(b)?.score ?? 0) - (standingOf(a)?.score ?? 0),
          );
          const standing = own[0] && standingOf(own[0]);
          const terms = standing ? `against ${standing.title}` : "with no score";
          return (
            <tbody key={key}>
              <tr>
                <th class="text" colspan={6} scope="rowgroup">
                  {briefs && [own[0] && gameOf(own[0]), terms].filter(Boolean).join(", ")}
                </th>
              </tr>
              {ranked.map((folder) => (
                <Row key={folder.id} {...props} folder={folder} brief={briefs?.[folder.id]} />
              ))}
            </tbody>
          );
        })}
      </table>
    </div>
  );
}
