import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import type { Folder, Rating, Tournament } from "../answers";
import type { Answer } from "../ask";
import { compact, counted, finePercent, percent, plusOrMinus, signedWhole, whole } from "../format";
import { timeAxis } from "../parts/axes";
import { Chart, type Plot } from "../parts/chart";
import { FolderHeading, NoFolders, useChosenFolder } from "../parts/folders";
import { GameList } from "../parts/game_list";
import { Panel, Problem } from "../parts/panel";
import { penOf } from "../parts/pens";
import { link } from "../route";

interface Props {
  id: string;
  tournament: Tournament;
}

function meeting(teams: number): string {
  return teams > 2 ? "alone among copies of" : "against";
}

function showGames(): void {
  document.getElementById("games")?.scrollIntoView({ behavior: "smooth" });
}

/** The errors to draw. A distant anchor widens every interval alike, so they go by the field. */
function drawnErrors({ ratings, evidence, match }: Tournament): Map<string, number | null> {
  return new Map(
    match
      ? ratings.map(({ name, elo_error: error }) => [name, error])
      : evidence.map(({ name, elo_error_in_field: error }) => [name, error]),
  );
}

/** In the terminal's words. */
function Verdict({ tournament: { lead, match, teams } }: { tournament: Tournament }): JSX.Element {
  return (
    <>
      {lead && <p class="comparison">{lead.text}</p>}
      {match && (
        <p class="comparison faint">
          {match.sides.join(` ${meeting(teams)} `)}:{" "}
          {match.rows.map((row) => row.join(" ")).join(" · ")}
        </p>
      )}
    </>
  );
}

function Ratings({ id, tournament }: Props): JSX.Element {
  const { ratings, anchor, evidence, match, teams } = tournament;
  const errors = drawnErrors(tournament);
  const ends = ({ name, elo }: Rating): number[] => {
    const error = errors.get(name) ?? 0;
    return elo === null ? [] : [elo - error, elo + error];
  };
  const all = [0, ...ratings.flatMap(ends)];
  const [least, most] = [Math.min(...all), Math.max(...all)];
  const along = (elo = 0): number => (elo - least) / (most - least || 1);
  const anyForfeits = ratings.some(({ forfeits }) => forfeits > 0);
  return (
    <Panel title="Ratings">
      <div class="scroll" tabindex={0}>
        <table class="ratings">
          <thead>
            <tr>
              <th class="text">Entrant</th>
              <th>Elo</th>
              <th>95%</th>
              {!match && <th>In field</th>}
              <td class="bars minor" />
              <th>Score</th>
              <th class="minor">Games</th>
              <th class="minor">Distinct</th>
              {anyForfeits && <th>Forfeits</th>}
            </tr>
          </thead>
          <tbody>
            {ratings.map((rating, i) => {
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
                  <td class="faint">{plusOrMinus(error)}</td>
                  {!match && <td class="faint">{plusOrMinus(errors.get(name))}</td>}
                  <td class="bars minor">
                    <div style={{ "--zero": along(0), "--from": along(from), "--to": along(to) }}>
                      {elo !== null && <span class="interval" />}
                    </div>
                  </td>
                  <td>{finePercent(rating.score)}</td>
                  <td class="minor">{whole(rating.games)}</td>
                  <td class="minor">{whole(evidence[i]?.distinct_games)}</td>
                  {anyForfeits && <td>{whole(rating.forfeits)}</td>}
                </tr>
              );
            })}
          </tbody>
        </table>
      </div>
      <small>
        Elo and its 95% interval are relative to {anchor}.
        {teams > 2 && ` An even score is ${finePercent(1 / teams)}.`}
        {!match &&
          " “In field” and the bars are 95% intervals from the field's mean, for comparing rivals."}
      </small>
    </Panel>
  );
}

function Crosstable({ id, tournament: { ratings, crosstable, teams } }: Props): JSX.Element {
  const rows = Map.groupBy(crosstable, ({ name }) => name);
  return (
    <Panel title="Crosstable">
      <div class="scroll" tabindex={0}>
        <table class="crosstable">
          <thead>
            <tr>
              <td />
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
                          title={`${counted(cell.games, "game")} ${meeting(teams)} ${opponent}`}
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
      <small>Each row's score {meeting(teams)} each column. Choose one to see its games.</small>
    </Panel>
  );
}

/** Where entrants are the checkpoints of runs. */
function progressPlot(tournament: Tournament): Plot | undefined {
  const errors = drawnErrors(tournament);
  const checkpoints = tournament.ratings
    .filter(({ train_seconds: seconds }) => seconds != null)
    .toSorted((a, b) => (a.train_seconds ?? 0) - (b.train_seconds ?? 0));
  const lines = [...Map.groupBy(checkpoints, ({ run }) => run ?? "")].map(([label, own], i) => ({
    label,
    ...penOf(i),
    x: own.map(({ train_seconds: seconds }) => seconds ?? null),
    y: own.map(({ elo }) => elo),
    error: own.map(({ name }) => errors.get(name) ?? null),
  }));
  const y = { label: "Elo against training time", format: signedWhole };
  return checkpoints.length > 1 ? { x: timeAxis, y, lines, height: 260 } : undefined;
}

function Chosen({ folders, query }: { folders: Folder[]; query: URLSearchParams }): JSX.Element {
  const { id, summary: tournament, error } = useChosenFolder<Tournament>(folders, query);
  const plot = useMemo(() => tournament && progressPlot(tournament), [tournament]);
  const entrant = query.get("entrant") ?? "";
  const opponent = query.get("opponent") ?? "";
  const whose = [
    entrant && `of ${entrant}`,
    opponent && `${meeting(tournament?.teams ?? 2)} ${opponent}`,
  ];
  return (
    <div class="sheet">
      <Panel>
        <FolderHeading view="tournaments" label="Tournament" {...{ folders, id }} />
        <Problem error={error} />
        {tournament && tournament.damaged > 0 && (
          <Problem
            error={`these figures leave out ${counted(tournament.damaged, "line")} that could not be read. The first is ${tournament.first_damage}`}
          />
        )}
        {tournament && (
          <p class="faint">
            {tournament.game} · {counted(tournament.ratings.length, "entrant")} ·{" "}
            {counted(tournament.games, "game")}, {whole(tournament.distinct_games)} distinct · wins
            by seat {tournament.wins_by_seat.map(whole).join(" / ")} ·{" "}
            {compact(tournament.game_length)} moves in a game
            {tournament.correct_luck && " · the luck of the deals is taken out"}
          </p>
        )}
        {tournament?.warning && (
          <p class="problem" role="status">
            {tournament.warning}.
          </p>
        )}
        {tournament && <Verdict {...{ tournament }} />}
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
              <GameList
                key={id}
                folder={id}
                ordered={tournament.teams > 2}
                {...{ entrant, opponent, query }}
              />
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
  if (folders.length > 0) return <Chosen folders={folders} query={props.query} />;
  return (
    <NoFolders
      kinds="tournaments"
      command="outback tournament billabong greedy alphabeta net --out runs/cup"
    />
  );
}
