import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import type { Folder, Rating, Tournament } from "../answers";
import { type Answer, pollMs, useAnswer } from "../ask";
import { counted, finePercent, percent, signedWhole, whole } from "../format";
import { timeAxis } from "../parts/axes";
import { Chart, colourOf, type Plot } from "../parts/chart";
import { Select } from "../parts/fields";
import { Age, newest, NoFolders } from "../parts/folders";
import { GameList } from "../parts/game_list";
import { Panel, Problem } from "../parts/panel";
import { go, link } from "../route";

interface Props {
  id: string;
  tournament: Tournament;
}

function showGames(): void {
  document.getElementById("games")?.scrollIntoView({ behavior: "smooth" });
}

function Ratings({ id, tournament: { ratings, anchor } }: Props): JSX.Element {
  const ends = ({ elo, elo_error: error }: Rating): number[] =>
    elo === null ? [] : [elo - (error ?? 0), elo + (error ?? 0)];
  const all = [0, ...ratings.flatMap(ends)];
  const [least, most] = [Math.min(...all), Math.max(...all)];
  const along = (elo = 0): number => (elo - least) / (most - least || 1);
  const anyForfeits = ratings.some(({ forfeits }) => forfeits > 0);
  return (
    <Panel title="Ratings">
      <div class="scroll">
        <table class="ratings">
          <thead>
            <tr>
              <th class="text">Entrant</th>
              <th>Elo</th>
              <th />
              <th class="bars" />
              <th>Score</th>
              <th>Games</th>
              {anyForfeits && <th>Forfeits</th>}
            </tr>
          </thead>
          <tbody>
            {ratings.map((rating) => {
              const { name, elo, elo_error: error } = rating;
              const [from, to] = ends(rating);
              return (
                <tr key={name}>
                  <td class="text">
                    <a href={link("tournaments", { id, entrant: name })} onClick={showGames}>
                      {name}
                    </a>
                  </td>
                  <td>
                    <b>{signedWhole(elo)}</b>
                  </td>
                  <td class="faint">{error ? `± ${whole(error)}` : ""}</td>
                  <td class="bars">
                    <div style={{ "--zero": along(0), "--from": along(from), "--to": along(to) }}>
                      {elo !== null && <span class="interval" />}
                    </div>
                  </td>
                  <td>{finePercent(rating.score)}</td>
                  <td>{whole(rating.games)}</td>
                  {anyForfeits && <td>{whole(rating.forfeits)}</td>}
                </tr>
              );
            })}
          </tbody>
        </table>
      </div>
      <small>Elo is relative to {anchor}. Bars are 95% intervals.</small>
    </Panel>
  );
}

function Crosstable({ id, tournament: { ratings, crosstable, teams } }: Props): JSX.Element {
  const rows = Map.groupBy(crosstable, ({ name }) => name);
  return (
    <Panel title="Crosstable">
      <div class="scroll">
        <table class="crosstable">
          <thead>
            <tr>
              <th />
              {ratings.map(({ name }, i) => (
                <th key={name} title={name}>
                  {i + 1}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {ratings.map(({ name: entrant }, i) => {
              const cells = new Map(rows.get(entrant)?.map((cell) => [cell.opponent, cell]));
              return (
                <tr key={entrant}>
                  <td class="text">
                    <span class="faint">{i + 1}</span> {entrant}
                  </td>
                  {ratings.map(({ name: opponent }) => {
                    const cell = cells.get(opponent);
                    if (!cell) return <td key={opponent} />;
                    const lead = cell.score - 1 / teams;
                    return (
                      <td
                        key={opponent}
                        class={lead < 0 ? "behind" : "ahead"}
                        style={{ "--share": Math.abs(lead) }}
                      >
                        <a
                          href={link("tournaments", { id, entrant, opponent })}
                          title={`${counted(cell.games, "game")} against ${opponent}`}
                          onClick={showGames}
                        >
                          {percent(cell.score)}
                        </a>
                      </td>
                    );
                  })}
                </tr>
              );
            })}
          </tbody>
        </table>
      </div>
      <small>Each row's score against each column. Choose one to see its games.</small>
    </Panel>
  );
}

/** Where entrants are the checkpoints of runs. */
function progressPlot(ratings: Rating[]): Plot | undefined {
  const checkpoints = ratings
    .filter(({ train_seconds: seconds }) => seconds != null)
    .toSorted((a, b) => (a.train_seconds ?? 0) - (b.train_seconds ?? 0));
  const lines = [...Map.groupBy(checkpoints, ({ run }) => run ?? "")].map(([label, own], i) => ({
    label,
    colour: colourOf(i),
    x: own.map(({ train_seconds: seconds }) => seconds ?? null),
    y: own.map(({ elo }) => elo),
    error: own.map(({ elo_error: error }) => error),
  }));
  const y = { label: "Elo against training time", format: signedWhole };
  return checkpoints.length > 1 ? { x: timeAxis, y, lines, height: 260 } : undefined;
}

function Shelf({ folders, query }: { folders: Folder[]; query: URLSearchParams }): JSX.Element {
  const [usual] = useState(newest(folders)[0]?.id ?? "");
  const id = query.get("id") ?? usual;
  const folder = folders.find((each) => each.id === id);
  const answer = useAnswer<Tournament>({ path: `folders/${encodeURIComponent(id)}` }, pollMs);
  const tournament = folder && !answer.stale ? answer.value : undefined;
  const plot = useMemo(() => tournament && progressPlot(tournament.ratings), [tournament]);
  const entrant = query.get("entrant") ?? "";
  const opponent = query.get("opponent") ?? "";
  const whose = [entrant && `of ${entrant}`, opponent && `against ${opponent}`];
  return (
    <div class="sheet">
      <Panel>
        <div class="row">
          <h1 class="grow">
            {folder?.name} {folder && <Age folder={folder} />}
          </h1>
          {(folders.length > 1 || !folder) && (
            <Select
              label="Tournament"
              value={id}
              options={folders.map((each) => [each.name, each.id])}
              onChange={(chosen) => {
                go("tournaments", { id: chosen });
              }}
            />
          )}
        </div>
        <Problem error={answer.error} />
        {tournament && tournament.damaged > 0 && (
          <Problem
            error={`these figures leave out ${counted(tournament.damaged, "line")} that could not be read. The first is ${tournament.first_damage}`}
          />
        )}
        {tournament && (
          <p class="faint">
            {tournament.game} · {counted(tournament.ratings.length, "entrant")} ·{" "}
            {counted(tournament.games, "game")}
          </p>
        )}
      </Panel>
      {tournament && (
        <>
          <Ratings {...{ id, tournament }} />
          {plot && (
            <Panel title={plot.y.label}>
              <Chart plot={plot} />
            </Panel>
          )}
          <Crosstable {...{ id, tournament }} />
          <div id="games">
            <Panel title={["Games", ...whose].filter(Boolean).join(" ")}>
              {entrant && <a href={link("tournaments", { id })}>Show all games</a>}
              <GameList key={query.toString()} folder={id} {...{ entrant, opponent }} />
            </Panel>
          </div>
        </>
      )}
    </div>
  );
}

export function Tournaments(props: {
  folders: Answer<Folder[]>;
  query: URLSearchParams;
}): JSX.Element {
  const folders = props.folders.value?.filter(({ kind }) => kind === "tournament");
  if (!folders) return <Problem error={props.folders.error} />;
  if (folders.length > 0) return <Shelf folders={folders} query={props.query} />;
  return (
    <NoFolders
      kind="tournament"
      command="outback tournament billabong greedy alphabeta net --out runs/cup"
    />
  );
}
