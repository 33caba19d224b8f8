import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import type { Folder, Study } from "../answers";
import type { Answer } from "../ask";
import { counted, finePercent, plusOrMinus, signedWhole } from "../format";
import { gamesAxis, timeAxis } from "../parts/axes";
import { Chart, colourOf, type Plot } from "../parts/chart";
import { FolderHeading, NoFolders, useChosenFolder } from "../parts/folders";
import { Panel, Problem } from "../parts/panel";

function Arms({ study: { arms } }: { study: Study }): JSX.Element {
  return (
    <Panel title="Arms">
      <div class="scroll" tabindex={0}>
        <table class="arms">
          <thead>
            <tr>
              <th class="text">Arm</th>
              <th>Elo</th>
              <th>95%</th>
              <th class="text">Verdict</th>
              {arms[0]?.versus.map(({ bot }) => (
                <th key={bot}>Against {bot}</th>
              ))}
              <th class="text">Each seed</th>
            </tr>
          </thead>
          <tbody>
            {arms.map((arm, i) => (
              <tr key={arm.name}>
                <td class="text">{arm.name}</td>
                <td>
                  <b>{signedWhole(arm.elo)}</b>
                </td>
                <td class="faint">{plusOrMinus(arm.elo_error)}</td>
                <td class="text">{i === 0 ? "baseline" : arm.verdict}</td>
                {arm.versus.map(({ bot, score, score_error: error }) => (
                  <td key={bot}>
                    {finePercent(score)} {plusOrMinus(error, finePercent)}
                  </td>
                ))}
                <td class="text faint">{arm.runs.map(({ elo }) => signedWhole(elo)).join(" ")}</td>
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      <small>
        Elo is from the first arm. Intervals cover seeds as well as games, and verdicts allow for
        the number of arms.
      </small>
    </Panel>
  );
}

function curvesOf({ arms, budget }: Study): Plot {
  const lines = arms.map(({ name, curve }, i) => ({
    label: name,
    colour: colourOf(i),
    x: curve.map((point) => point[budget]),
    y: curve.map(({ elo }) => elo),
    error: curve.map(({ elo_error: error }) => error),
  }));
  const y = { label: "Learning curves", format: signedWhole };
  return { x: budget === "games" ? gamesAxis : timeAxis, y, lines, height: 320 };
}

function Curves({ study }: { study: Study }): JSX.Element {
  const plot = useMemo(() => curvesOf(study), [study]);
  return (
    <Panel title={plot.y.label}>
      <Chart plot={plot} />
      <small>
        Each arm's mean Elo, with its 95% band across seeds.{" "}
        {study.svg !== undefined && (
          <a href={`data:image/svg+xml,${encodeURIComponent(study.svg)}`} download="curves.svg">
            Save as SVG
          </a>
        )}
      </small>
    </Panel>
  );
}

function Chosen({ folders, query }: { folders: Folder[]; query: URLSearchParams }): JSX.Element {
  const { id, summary: study, error } = useChosenFolder<Study>(folders, query);
  const rated = study && study.arms.length > 0;
  return (
    <div class="sheet">
      <Panel>
        <FolderHeading view="studies" label="Study" {...{ folders, id }} />
        <Problem error={error} />
        {study && !rated && <p>Its results will appear once its runs are trained and rated.</p>}
        {rated && (
          <p class="faint">
            {study.game} · {counted(study.arms[0]?.seeds ?? 0, "seed")} · rated as {study.bot} in{" "}
            {counted(study.rating_games, "game")}
            {study.correct_luck && " · the luck of the deals is taken out"}
          </p>
        )}
      </Panel>
      {rated && <Arms study={study} />}
      {rated && <Curves study={study} />}
    </div>
  );
}

export function Studies(props: { folders: Answer<Folder[]>; query: URLSearchParams }): JSX.Element {
  const folders = props.folders.value?.filter(({ kind }) => kind === "study");
  if (!folders) return <Problem error={props.folders.error} />;
  if (folders.length > 0) return <Chosen folders={folders} query={props.query} />;
  return (
    <NoFolders
      kinds="studies"
      command="outback study connect4 --vary targets.lambda=0.7,1 --games 10000 --out runs/lambda"
    />
  );
}
