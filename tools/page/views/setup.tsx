import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Catalog, Position, Sitting } from "../answers";
import { ask, useAnswer } from "../ask";
import { seatName } from "../board/drawings";
import { Table } from "../board/table";
import { range } from "../format";
import { type Bot, BotField, GameField, Select, Text } from "../parts/fields";
import { Panel, Problem } from "../parts/panel";
import { go } from "../route";

interface Choices {
  game: string;
  seat: number;
  position: string;
  randomOpening: boolean;
  rival?: Bot;
  partner?: Bot;
}

// The next game starts from the last one's choices, and takes its place on the server.
const last: { choices?: Choices; id?: string } = {};

async function start(choices: Choices, body: object): Promise<string | undefined> {
  const { value, error } = await ask<Sitting>({ path: "games", body });
  if (!value) return error;
  if (last.id) void ask({ path: `games/${last.id}/close`, body: {} });
  Object.assign(last, { choices, id: value.id });
  go("play", { id: value.id });
  return undefined;
}

export function Setup({ catalog }: { catalog: Catalog }): JSX.Element {
  const [choices, setChoices] = useState<Choices>(
    last.choices ?? {
      game: catalog.games[0]?.name ?? "",
      seat: 0,
      position: "",
      randomOpening: false,
    },
  );
  const [refusal, setRefusal] = useState<string>();
  const choose = (change: Partial<Choices>): void => {
    setChoices({ ...choices, ...change });
    setRefusal(undefined);
  };

  const origin = { game: choices.game, position: choices.position || "startpos" };
  const preview = useAnswer<Position>({ path: "position", body: origin });
  const { game, frame, house_bot: house = "net" } = preview.value ?? {};
  const usual = { spec: `${house}:ms=100`, run: "" };
  const { seat, rival = usual, partner = usual } = choices;
  const partnered = game !== undefined && game.teams < game.seats;
  const body = {
    ...origin,
    seat,
    random_opening: choices.randomOpening && choices.position === "",
    bot: rival.spec,
    bot_run: rival.run,
    ...(partnered && { partner: partner.spec, partner_run: partner.run }),
  };

  return (
    <div class="stage setup">
      {game && frame ? (
        <Table game={game} frame={frame} viewer={seat} />
      ) : (
        <section class="table" />
      )}
      <aside>
        <Panel>
          <h1>New game</h1>
          <GameField
            catalog={catalog}
            value={choices.game}
            onChange={(spec) => {
              choose({ game: spec, seat: 0, position: "", rival: undefined, partner: undefined });
            }}
          />
          <small>{catalog.games.find(({ name }) => name === game?.name)?.summary}</small>
          <BotField
            label="Opponent"
            {...{ catalog, house }}
            bot={rival}
            onChange={(bot) => {
              choose({ rival: bot });
            }}
          />
          {partnered && (
            <BotField
              label="Partner"
              {...{ catalog, house }}
              bot={partner}
              onChange={(bot) => {
                choose({ partner: bot });
              }}
            />
          )}
          <div class="field">
            <span>Your seat</span>
            <Select
              label="Your seat"
              value={String(seat)}
              options={game ? range(game.seats).map((i) => [seatName(game, i), String(i)]) : []}
              onChange={(value) => {
                choose({ seat: Number(value) });
              }}
            />
          </div>
          <div class="field">
            <span>Start from</span>
            <Text
              label="Position"
              placeholder="The beginning, or paste a position"
              value={choices.position}
              onChange={(position) => {
                choose({ position });
              }}
            />
          </div>
          <label class="check">
            <input
              type="checkbox"
              disabled={choices.position !== ""}
              checked={body.random_opening}
              onChange={() => {
                choose({ randomOpening: !choices.randomOpening });
              }}
            />
            A random opening, as in a match
          </label>
          <Problem error={refusal ?? preview.error} />
          <button class="primary" onClick={() => void start(choices, body).then(setRefusal)}>
            Start
          </button>
        </Panel>
      </aside>
    </div>
  );
}
