// A game that is written in Python. Its exceptions pass through the C++ as they are.

#include "outback/tools/python/python_game.hpp"

#include "outback/selfplay/arrays/detail/array_game.hpp"
#include "outback/selfplay/game_entry.hpp"
#include "outback/tools/python/array.hpp"
#include "outback/tools/python/call.hpp"

namespace outback::python {
namespace {

class PythonGame {
 public:
  struct State {
    std::array<char, 256> bytes;
    std::uint16_t size;
    std::uint16_t plies;
    std::uint8_t turn;
    Result result;

    std::string_view own() const { return {bytes.data(), size}; }
  };
  using Move = std::uint16_t;  // an action

  static constexpr std::string_view name = "python";
  static constexpr std::string_view summary = "a game that is written in Python";
  static constexpr std::array<Key, 0> keys{};
  static constexpr int max_moves = 1000;
  static constexpr int most_plies = 10'000;

  explicit PythonGame(const Spec& /*spec*/) { refuse("a Python game has no options"); }
  explicit PythonGame(nb::object game)
      : facts_(std::make_shared<Facts>(
            Facts{nb::cast<std::string>(game.attr("spec")), nb::cast<int>(game.attr("seats")),
                  DenseLayout{nb::cast<Dimensions>(game.attr("observation_shape")),
                              nb::cast<int>(game.attr("action_count"))},
                  share(std::move(game))})) {}

  std::string spec() const { return facts_->spec; }
  int seats() const { return facts_->seats; }
  int teams() const { return facts_->seats; }
  const DenseLayout& layout() const { return facts_->layout; }

  State start(Rng& /*rng*/) const {
    const WithGil gil;
    return state_of(method("start")());
  }

  // After up to three random moves.
  State opening(Rng& rng) const {
    State state = start(rng);
    for (auto left = rng.below(4); left > 0; --left) {
      State next = state;
      play(next, rng.pick(reference_moves(state)));
      if (next.result == unfinished) state = next;
    }
    return state;
  }

  static Seat turn(const State& state) { return state.turn; }
  static Result result(const State& state) { return state.result; }

  void legal_moves(const State& state,
                   FixedVector<Move, max_moves + move_list_slack>& moves) const {
    moves.clear();
    for (const Move move : reference_moves(state)) moves.push_back(move);
  }

  std::vector<Move> reference_moves(const State& state) const {
    if (state.result != unfinished) return {};
    const WithGil gil;
    return nb::cast<std::vector<Move>>(method("legal_actions")(bytes_of(state)));
  }

  void play(State& state, Move move) const {
    const int plies = state.plies + 1;
    if (plies > most_plies)
      refuse("a game of {} has lasted {} moves: count them in its state, and end it",
             Spec(spec()).name(), most_plies);
    const WithGil gil;
    state = state_of(method("play")(bytes_of(state), move));
    state.plies = plies;
  }

  static std::uint64_t key(const State& state) { return hash_text(state.own()); }
  static std::int32_t action(const State& /*state*/, Move move) { return move; }

  // Win at once.
  int greedy_score(State state, Move move) const {
    const Seat mover = state.turn;
    play(state, move);
    return state.result == mover ? 1 : 0;
  }
  static int formula(const State& /*state*/, Seat /*seat*/) { return 0; }

  // In hexadecimal, after an x.
  static std::string position_text(const State& state) {
    std::string text = "x";
    for (const char byte : state.own())
      text += formatted("{:02x}", static_cast<unsigned char>(byte));
    return text;
  }

  State parse_position(std::string_view text) const {
    const WithGil gil;
    return state_of(method("parse")(std::string(trim(text))));
  }

  static std::string move_text(const State& /*state*/, Move move) { return std::to_string(move); }

  Move parse_move(const State& state, std::string_view text) const {
    const auto move = static_cast<Move>(parse_integer("an action", text, 0, layout().actions - 1));
    if (std::ranges::count(reference_moves(state), move) == 0)
      refuse("it is not among the legal actions");
    return move;
  }

  std::string picture(const State& state) const {
    const WithGil gil;
    return nb::cast<std::string>(method("picture")(bytes_of(state)));
  }

  void observe(const State& state, Seat seat, std::span<float> observation) const {
    const WithGil gil;
    const auto given = nb::cast<Given<float>>(method("observe")(bytes_of(state), seat));
    std::ranges::copy(span_of(given), observation.begin());
  }

 private:
  struct Facts {
    std::string spec;
    int seats;
    DenseLayout layout;
    SharedObject game;
  };

  nb::object method(const char* called) const { return facts_->game->attr(called); }
  static nb::bytes bytes_of(const State& state) {
    return nb::bytes(state.bytes.data(), state.size);
  }

  static State state_of(const nb::object& described) {
    const auto [bytes, mover, outcome] =
        nb::cast<std::tuple<nb::bytes, std::uint8_t, Result>>(described);
    State state{{}, static_cast<std::uint16_t>(bytes.size()), 0, mover, outcome};
    std::copy_n(bytes.c_str(), bytes.size(), state.bytes.begin());
    return state;
  }

  std::shared_ptr<const Facts> facts_;
};

}  // namespace
}  // namespace outback::python

// It has no features for a built-in network, and no head start.
template <>
struct outback::Encoder<outback::python::PythonGame> {
  using G = python::PythonGame;

  static constexpr Block none{"none", 1};
  static constexpr std::string_view training_defaults =
      "play.from_start = 0.5\nplay.random_moves = 4";
  static constexpr bool trusted = true;

  static FeatureLayout layout(const G& /*game*/) { return {{none}, {none}, "none"}; }
  static void encode(const G& /*game*/, const G::State& /*state*/, Seat /*viewer*/,
                     std::span<const G::Move> moves, Query& query) {
    query.move_features.resize(moves.size());
    query.move_logits.resize(moves.size());
  }

  static DenseLayout dense_layout(const G& game) { return game.layout(); }
  static void observe(const G& game, const G::State& state, Seat viewer,
                      std::span<float> observation) {
    game.observe(state, viewer, observation);
  }
  static int action_index(const G& /*game*/, const G::State& /*state*/, G::Move move) {
    return move;
  }
};

outback::python::Rules outback::python::rules_of_python(nb::object game) {
  const PythonGame typed(std::move(game));
  return {std::make_shared<detail::GameOf<PythonGame>>(typed),
          std::make_shared<detail::ArrayGameOf<PythonGame>>(typed)};
}
