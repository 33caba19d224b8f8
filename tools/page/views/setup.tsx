import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Catalog, OpenGame, Position } from "../answers";
import { ask, useAnswer } from "../ask";
import { seatName, titleOf } from "../board/drawings";
import { Table } from "../board/table";
import { counted, range, sentence } from "../format";
import {
  BotField,
  Field,
  GameField,
  NetworkField,
  Select,
  sharesPositions,
  SpecField,
  Text,
  usesNetwork,
} from "../parts/fields";
import { HowToPlay } from "../parts/guide";
import { opponents } from "../parts/levels";
import { Panel, Problem } from "../parts/panel";
import { usePosition } from "../parts/position";
import { amend, countIn, go, link, linkWith, type Query, queryNow } from "../route";

// This tab's last game, and the address that it was set up at.
const [gameKey, setupKey] = ["outback-game", "outback-setup"];

export function lastSetup(changes: Query = {}): string {
  return linkWith(changes, sessionStorage.getItem(setupKey) ?? link("play"));
}

/** As the server takes them. */
interface Choices {
  game: string;
  position: string;
  seat: number;
  random_opening: boolean;
  bot: string;
  bot_run: string;
  partner: string;
  partner_run: string;
}

function choicesIn(query: URLSearchParams, catalog: Catalog, preview?: Position): Choices {
  const [, easy, medium] = opponents(preview?.house_bot ?? "net");
  const bot = query.get("bot") ?? easy?.spec ?? "";
  const partner = query.get("partner") ?? medium?.spec ?? "";
  return {
    game: query.get("game") ?? catalog.games[0]?.name ?? "",
    position: query.get("position") ?? "startpos",
    seat: Math.min(countIn(query, "seat"), (preview?.game.seats ?? 1) - 1),
    random_opening: query.has("random_opening") && !query.has("position"),
    bot,
    bot_run: usesNetwork(bot) ? (query.get("bot_run") ?? "") : "",
    partner,
    partner_run: usesNetwork(partner) ? (query.get("partner_run") ?? "") : "",
  };
}

function hasPartners({ game }: Position): boolean {
  return game.teams < game.seats;
}

/** Returns why not. It reads the address afresh, since leaving a field has only just changed that. */
async function start(catalog: Catalog): Promise<string | undefined> {
  const query = queryNow();
  const { game, position } = choicesIn(query, catalog);
  const preview = await ask<Position>({ path: "position", body: { game, position } });
  if (!preview.value) return preview.error;
  const choices = choicesIn(query, catalog, preview.value);
  const body = hasPartners(preview.value) ? choices : { ...choices, partner: undefined };
  const { value, error } = await ask<OpenGame>({ path: "games", body });
  if (!value) return error;
  const last = sessionStorage.getItem(gameKey);
  if (last) void ask({ path: `games/${last}/close`, body: {} });
  sessionStorage.setItem(gameKey, value.id);
  sessionStorage.setItem(setupKey, location.hash);
  go("play", { id: value.id });
  return undefined;
}

function Unfinished(): JSX.Element {
  const id = sessionStorage.getItem(gameKey);
  const { value } = useAnswer<OpenGame>(id ? { path: `games/${id}/state` } : null);
  if (!value || value.frame.over) return <></>;
  return (
    <Panel>
      <p role="status">
        Your game of {titleOf(value.game)} is still open, after{" "}
        {counted(value.moves.length, "move")}. Starting another gives it up.
      </p>
      <a class="button" href={link("play", { id })}>
        Resume it
      </a>
    </Panel>
  );
}

export function Setup({
  catalog,
  query,
}: {
  catalog: Catalog;
  query: URLSearchParams;
}): JSX.Element {
  const [refusal, setRefusal] = useState<string>();
  const choose = (changes: Query): void => {
    amend(changes);
    setRefusal(undefined);
  };
  const chooser = (key: string) => (value: string) => {
    choose({ [key]: value || null });
  };

  const { game: spec, position } = choicesIn(query, catalog);
  const preview = usePosition({ game: spec, position });
  const choices = choicesIn(query, catalog, preview.shown);
  const { game, frame, house_bot: house = "net" } = preview.shown ?? {};
  const chooseGame = (chosen: string): void => {
    choose({
      game: chosen || null,
      ...(!sharesPositions(chosen, spec) && { position: null, bot_run: null, partner_run: null }),
    });
  };
  const roles: ["bot" | "partner", string][] = [["bot", "Opponent"]];
  if (preview.shown && hasPartners(preview.shown)) roles.push(["partner", "Partner"]);
  const summary = catalog.games.find(({ name }) => name === game?.name)?.summary;

  return (
    <div class="stage setup">
      {game && frame ? (
        <Table game={game} frame={frame} viewer={choices.seat} />
      ) : (
        <section class="table" />
      )}
      <aside>
        <Unfinished />
        <Panel>
          <h1>New game</h1>
          <GameField catalog={catalog} value={spec} onChange={chooseGame} />
          {roles.map(([role, label]) => (
            <BotField
              key={role}
              {...{ catalog, label }}
              levels={opponents(house)}
              value={choices[role]}
              onChange={chooser(role)}
            />
          ))}
          <Field label="Your seat">
            <Select
              label="Your seat"
              value={String(choices.seat)}
              options={game ? range(game.seats).map((i) => [seatName(game, i), String(i)]) : []}
              onChange={chooser("seat")}
            />
          </Field>
          <div class="row">
            <button class="primary grow" onClick={() => void start(catalog).then(setRefusal)}>
              Start
            </button>
            {game && <HowToPlay game={game} />}
          </div>
          {summary && <small>{sentence(summary)}</small>}
          <Problem error={refusal ?? preview.error} />
        </Panel>
        <Panel title="More choices">
          <label class="check">
            <input
              type="checkbox"
              disabled={query.has("position")}
              checked={choices.random_opening}
              onChange={() => {
                choose({ random_opening: choices.random_opening ? null : 1 });
              }}
            />
            A random opening, as in a match
          </label>
          <Field label="Start from">
            <Text
              label="Position"
              placeholder="The beginning, or paste a position"
              value={query.get("position") ?? ""}
              onChange={chooser("position")}
            />
          </Field>
          <SpecField label="Game" value={spec} onChange={chooseGame} />
          {roles.map(([role, label]) => [
            <SpecField key={role} label={label} value={choices[role]} onChange={chooser(role)} />,
            <NetworkField
              key={`${role}_run`}
              label={label}
              game={game?.spec ?? spec}
              bot={choices[role]}
              value={choices[`${role}_run`]}
              onChange={chooser(`${role}_run`)}
            />,
          ])}
        </Panel>
      </aside>
    </div>
  );
}
