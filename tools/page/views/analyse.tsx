import type { JSX } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import type { Analysis, Candidate, Catalog, Plan, Position } from "../answers";
import { type Answer, ask, useAnswer } from "../ask";
import { Table } from "../board/table";
import { Candidates, Holdings, marksOf } from "../parts/candidates";
import {
  BotField,
  Button,
  Field,
  GameField,
  MoveField,
  NetworkField,
  sharesPositions,
  SpecField,
  Text,
  usesNetwork,
} from "../parts/fields";
import { HowToPlay } from "../parts/guide";
import { analysts } from "../parts/levels";
import { MoveList } from "../parts/move_list";
import { Panel, Problem } from "../parts/panel";
import { PlanPanel } from "../parts/plan";
import { usePosition } from "../parts/position";
import { outcome, Seats } from "../parts/seats";
import { amend, change, countIn, type Query, queryNow } from "../route";

function whyNoAnalysis({ frame }: Position): string {
  if (frame.over) return "The game is over.";
  if (frame.scene?.hands.every((hand) => hand === "")) return "The next step is a deal.";
  return "The hand of the seat to move is hidden. Type its move to go on.";
}

/** Goes to another position, where the game's own move and a plan no longer apply. */
function leaveFor(changes: Query): void {
  change({ ...changes, played: null, plan: null });
}

export function Analyse(props: { catalog: Catalog; query: URLSearchParams }): JSX.Element {
  const { catalog, query } = props;
  const asked = {
    game: query.get("game") ?? catalog.games[0]?.name ?? "",
    position: query.get("position") ?? "startpos",
    moves: query.getAll("moves"),
  };
  const [pointed, setFocus] = useState<Candidate>();
  const [refusal, setRefusal] = useState<{ of: string; error?: string }>();

  const { shown, current, error: misread } = usePosition(asked);
  const played = query.get("played") ?? undefined;
  const house = shown?.house_bot ?? "net";
  const bot = query.get("bot") ?? analysts(house)[1]?.spec ?? house;
  const run = usesNetwork(bot) ? (query.get("bot_run") ?? "") : "";
  const askedStep = query.has("plan") ? countIn(query, "plan") : undefined;
  const planned = useAnswer<Plan>(askedStep === undefined ? null : { path: "plan", body: asked });
  const planning: Answer<Plan> = planned.stale ? {} : planned;
  const plan = planning.value;
  const step = Math.min(askedStep ?? 0, plan?.moves.length ?? 0);
  const searched = useAnswer<Analysis>(
    current?.gestures.length
      ? { path: "analysis", body: { ...asked, bot, bot_run: run, played } }
      : null,
  );
  const { value: analysis, error: failure } = searched.stale ? {} : searched;
  const focus = analysis?.candidates.find((candidate) => candidate === pointed);

  // A new game's deal is this server's own, so the address spells it out.
  const dealt =
    asked.position === "startpos" && asked.moves.length === 0 && current?.frame.scene?.hands.length
      ? current.frame.position
      : undefined;
  useLayoutEffect(() => {
    // A position may have been entered since this render began.
    if (dealt && queryNow().toString() === query.toString()) amend({ position: dealt });
  }, [dealt, query]);

  const play = async (move: string): Promise<boolean> => {
    const moves = [...asked.moves, move];
    const { error } = await ask<Position>({ path: "position", body: { ...asked, moves } });
    setRefusal({ of: query.toString(), error });
    if (error === undefined) leaveFor({ moves });
    return error === undefined;
  };
  const goBackTo = (ply: number): void => {
    leaveFor({ position: shown?.start, moves: shown?.moves.slice(0, ply).map(({ move }) => move) });
  };
  // Other rules might not allow the moves that led here, so only the position is kept.
  const chooseGame = (game: string): void => {
    const isKept = sharesPositions(game, asked.game);
    const position = isKept ? (shown?.frame.position ?? asked.position) : null;
    leaveFor({
      game,
      position,
      moves: null,
      ...(!isKept && { bot: null, bot_run: null, from: null }),
    });
  };
  const chooser = (key: string) => (value: string) => {
    change({ [key]: value || null });
  };
  const from = query.get("from");

  return (
    <div class="stage">
      {shown && plan ? (
        <Table
          game={shown.game}
          frame={plan.frames[step] ?? shown.frame}
          viewer={countIn(query, "seat")}
          recent={plan.moves.slice(0, step).slice(-1)}
        />
      ) : shown ? (
        <Table
          game={shown.game}
          frame={shown.frame}
          viewer={countIn(query, "seat")}
          holder={shown.frame.turn}
          recent={shown.moves.slice(-1)}
          marks={analysis && marksOf(analysis.candidates, focus, played)}
          gestures={current?.gestures}
          idle={shown.frame.over ? `${outcome(shown.game, shown.frame)}.` : undefined}
          onMove={(move) => void play(move)}
        />
      ) : (
        <section class="table" />
      )}
      <aside>
        {shown && askedStep === undefined && (
          <Panel>
            <div class="row">
              <h1 class="grow">{outcome(shown.game, shown.frame)}</h1>
              {from?.startsWith("#/") && <a href={from}>Back to the game</a>}
            </div>
            {analysis ? (
              <Candidates
                {...{ analysis, focus, played }}
                game={shown.game}
                detailed={query.has("details")}
                onDetailed={(detailed) => {
                  amend({ details: detailed ? 1 : null });
                }}
                onFocus={setFocus}
                onMove={(move) => void play(move)}
              />
            ) : (
              (failure ?? misread) === undefined && (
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
        {shown?.can_plan && !shown.frame.over && (
          <PlanPanel
            game={shown.game}
            answer={planning}
            step={askedStep === undefined ? undefined : step}
            onStep={(to) => {
              amend({ plan: to });
            }}
          />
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
              <Button
                enabled={shown.moves.length > 0}
                onPress={() => {
                  goBackTo(shown.moves.length - 1);
                }}
              >
                Take back
              </Button>
              <HowToPlay game={shown.game} />
            </div>
          </Panel>
        )}
        <Panel title="What to analyse">
          <GameField catalog={catalog} value={asked.game} onChange={chooseGame} />
          <Field label="Position">
            <Text
              label="Position"
              value={current?.text ?? asked.position}
              onChange={(position) => {
                leaveFor({ position: position || null, moves: null });
              }}
            />
          </Field>
          <Problem error={misread} />
          <BotField
            label="Analyst"
            catalog={catalog}
            levels={analysts(house)}
            value={bot}
            onChange={chooser("bot")}
          />
          {shown && (
            <NetworkField
              label="Analyst"
              game={shown.game.spec}
              bot={bot}
              value={run}
              onChange={chooser("bot_run")}
            />
          )}
          <SpecField label="Game" value={asked.game} onChange={chooseGame} />
          <SpecField label="Analyst" value={bot} onChange={chooser("bot")} />
          <small>The address is a link to this analysis.</small>
        </Panel>
      </aside>
    </div>
  );
}
