import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Analysis, Candidate, Catalog, Position } from "../answers";
import { ask, useAnswer } from "../ask";
import { Table } from "../board/table";
import { Candidates, Holdings } from "../parts/candidates";
import { type Bot, BotField, GameField, MoveField, Text } from "../parts/fields";
import { MoveList } from "../parts/move_list";
import { Panel, Problem } from "../parts/panel";
import { outcome, Seats } from "../parts/seats";
import { go } from "../route";

function whyNoAnalysis({ frame }: Position): string {
  if (frame.over) return "The game is over.";
  if (frame.scene?.hands.every((hand) => hand === "")) return "The next step is a deal.";
  return "The hand of the seat to move is hidden. Type its move to go on.";
}

export function Analyse(props: { catalog: Catalog; query: URLSearchParams }): JSX.Element {
  const { catalog, query } = props;
  const asked = {
    game: query.get("game") ?? catalog.games[0]?.name ?? "",
    position: query.get("position") ?? "startpos",
    moves: query.getAll("moves"),
  };
  const seat = query.get("seat");
  const [chosenBot, setBot] = useState<Bot>();
  const [pointed, setFocus] = useState<Candidate>();
  const [refusal, setRefusal] = useState<{ of: string; error?: string }>();

  const reached = useAnswer<Position>({ path: "position", body: asked });
  const shown = reached.value;
  const current = reached.stale ? undefined : shown;
  const house = shown?.house_bot ?? "net";
  const bot = chosenBot ?? { spec: `${house}:ms=1000`, run: "" };
  const searched = useAnswer<Analysis>(
    current?.gestures.length
      ? { path: "analysis", body: { ...asked, bot: bot.spec, bot_run: bot.run } }
      : null,
  );
  const { value: analysis, error: failure } = searched.stale ? {} : searched;
  const focus = analysis?.candidates.find((candidate) => candidate === pointed);

  const play = async (move: string): Promise<boolean> => {
    // A new game's deal is this server's own, so the link spells it out.
    const position = asked.moves.length === 0 ? current?.frame.position : asked.position;
    const next = { ...asked, position, moves: [...asked.moves, move] };
    const { error } = await ask<Position>({ path: "position", body: next });
    setRefusal({ of: query.toString(), error });
    if (error === undefined) go("analyse", { ...next, seat });
    return error === undefined;
  };
  const goBackTo = (ply: number): void => {
    go("analyse", { ...asked, moves: asked.moves.slice(0, ply), seat });
  };

  return (
    <div class="stage">
      {shown ? (
        <Table
          game={shown.game}
          frame={shown.frame}
          viewer={Number(seat) || 0}
          holder={shown.frame.turn}
          recent={shown.moves.slice(-1)}
          marks={analysis && { candidates: analysis.candidates, focus }}
          gestures={current?.gestures}
          onMove={(move) => void play(move)}
        />
      ) : (
        <section class="table" />
      )}
      <aside>
        <Panel>
          <GameField
            catalog={catalog}
            value={asked.game}
            onChange={(game) => {
              setBot(undefined);
              go("analyse", { game });
            }}
          />
          <div class="field">
            <span>Position</span>
            <Text
              label="Position"
              value={current?.frame.position ?? asked.position}
              onChange={(position) => {
                go("analyse", { game: asked.game, position: position || null });
              }}
            />
          </div>
          <BotField label="Analyst" {...{ catalog, house, bot }} onChange={setBot} />
          <Problem error={reached.error} />
        </Panel>
        {shown && (
          <Panel title={outcome(shown.game, shown.frame)}>
            {analysis ? (
              <Candidates
                {...{ analysis, focus }}
                game={shown.game}
                onFocus={setFocus}
                onMove={(move) => void play(move)}
              />
            ) : (
              failure === undefined && (
                <p class="faint">
                  {shown.gestures.length > 0 ? "Thinking…" : whyNoAnalysis(shown)}
                </p>
              )
            )}
            <Problem
              error={failure ?? (refusal?.of === query.toString() ? refusal.error : undefined)}
            />
            {!shown.frame.over && <MoveField onMove={play} />}
          </Panel>
        )}
        {shown && analysis?.holdings?.[0] && (
          <Panel title="Chance of holding each rank, %">
            <Holdings game={shown.game} holdings={analysis.holdings} />
          </Panel>
        )}
        {shown && (
          <Panel>
            <Seats game={shown.game} frame={shown.frame} />
            {shown.moves.length > 0 && (
              <MoveList game={shown.game} moves={shown.moves} onSeek={goBackTo} />
            )}
            <div class="row">
              <button
                disabled={asked.moves.length === 0}
                onClick={() => {
                  goBackTo(asked.moves.length - 1);
                }}
              >
                Take back
              </button>
              <small>The address is a link to this position.</small>
            </div>
          </Panel>
        )}
      </aside>
    </div>
  );
}
