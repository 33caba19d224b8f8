#include <mutex>

#include "outback/engine/base/error.hpp"
#include "outback/tools/python/array.hpp"
#include "outback/tools/python/python_game.hpp"

namespace outback::python {
namespace {

class Environments {
 public:
  using Saved =
      std::tuple<std::string, std::optional<int>, std::uint64_t, std::vector<std::string>>;

  Environments(const Rules& rules, int size, int threads, bool random_openings, int history,
               bool global_state)
      : rules_(rules),
        size_(size),
        history_(history),
        global_state_(global_state),
        envs_(rules.arrays->vector_env({size, threads, random_openings, history})) {}

  void seed(std::uint64_t seed) {
    alone([&] { envs_->seed(seed); });
  }
  nb::tuple reset() {
    return report([&](const VectorEnv::Output& output) { envs_->reset(output); });
  }
  nb::tuple reset_to(const std::vector<const AnyEpisode*>& episodes) {
    return report([&](const VectorEnv::Output& output) { envs_->reset(episodes, output); });
  }
  nb::tuple step(const Given<std::int64_t>& actions) {
    // A copy, since another thread could change them after they have been checked.
    const std::vector<std::int64_t> own(actions.data(), actions.data() + actions.size());
    return report([&](const VectorEnv::Output& output) { envs_->step(own, output); });
  }
  Saved save(int index) {
    const auto [position, plies_left, chance, past] = alone([&] { return envs_->save(index); });
    return {position, plies_left, chance, past};
  }
  void restore(const std::vector<Saved>& saved) {
    if (saved.size() != size_) refuse("there must be {} games, not {}", size_, saved.size());
    std::vector<VectorEnv::SavedGame> games;
    games.reserve(size_);
    for (const auto& [position, plies_left, chance, past] : saved)
      games.push_back({position, plies_left, chance, past});
    report([&](const VectorEnv::Output& output) {
      std::fill_n(output.done, size_, false);
      envs_->restore(games, output);
    });
  }

 private:
  template <class Action>
  std::invoke_result_t<Action> alone(Action action) {
    const WithoutGil no_gil;
    const std::scoped_lock lock(mutex_);
    return action();
  }

  template <class Action>
  nb::tuple report(Action action) {
    const DenseLayout& layout = rules_.arrays->layout();
    Array<float> observations(size_, layout.shape);
    Array<bool> masks(size_, {layout.actions});
    Array<std::int32_t> seats(size_, {});
    Array<float> rewards(size_, {rules_.facts().seats});
    Array<bool> done(size_, {});
    Array<float> history(size_, stacked(history_, layout.shape));
    Array<float> global_state(size_,
                              stacked(global_state_ ? rules_.facts().seats : 0, layout.shape));
    // A row for each game that has ended.
    std::optional<Array<float>> end_observations;
    std::optional<Array<std::int32_t>> end_seats;
    alone([&] {
      action({observations.data(), masks.data(), seats.data(), rewards.data(), done.data(),
              history.data(), global_state_ ? global_state.data() : nullptr});
      const auto ended = std::ranges::count(done.all(), true);
      end_observations.emplace(ended, layout.shape);
      end_seats.emplace(ended, std::span<const std::int64_t>());
      for (int index = 0, row = 0; row < ended; ++index) {
        if (!done.data()[index]) continue;
        end_seats->data()[row] = envs_->observe_end(index, end_observations->row(row));
        ++row;
      }
    });
    return nb::make_tuple(to_numpy(observations), to_numpy(masks), to_numpy(seats),
                          to_numpy(rewards), to_numpy(done), to_numpy(*end_observations),
                          to_numpy(*end_seats), to_numpy(history), to_numpy(global_state));
  }

  Rules rules_;
  std::size_t size_;
  int history_;
  bool global_state_;
  std::unique_ptr<VectorEnv> envs_;
  std::mutex mutex_;
};

void bind_episode(nb::module_& module) {
  nb::class_<AnyEpisode>(module, "Episode")
      .def("position", &AnyEpisode::position)
      .def("turn", &AnyEpisode::turn)
      .def("is_complete", &AnyEpisode::is_complete)
      .def("is_over", [](const AnyEpisode& self) { return self.result() != unfinished; })
      .def("is_drawn", [](const AnyEpisode& self) { return self.result() == drawn; })
      .def("picture",
           [](const AnyEpisode& self, bool coloured) { return self.display().picture({coloured}); })
      .def("spelling",
           [](const AnyEpisode& self, const std::string& move) { return self.spelling(move); })
      .def("play", [](AnyEpisode& self, const std::string& move) { self.play(move); })
      .def("deal_if_due", &AnyEpisode::deal_if_due)
      .def("record", [](const AnyEpisode& self) {
        GameRecord record;
        self.write_moves(record);
        return nb::make_tuple(record.start, record.deals, record.moves);
      });
}

std::unique_ptr<AnyEpisode> replay_record(const Rules& rules, const std::string& start,
                                          const ArrayGame::Prelude& prelude,
                                          const std::vector<std::string>& deals,
                                          const std::vector<std::string>& moves) {
  auto episode = rules.arrays->with_prelude(*rules.any->episode(start, 0), prelude);
  auto deal = deals.begin();
  for (auto move = moves.begin();; episode->play(*move++)) {
    if (episode->awaits_deal() && deal != deals.end()) episode->accept_deal(*deal++);
    if (move == moves.end()) return episode;
  }
}

std::vector<double> scores_of(const Rules& rules, const AnyEpisode& episode) {
  GameRecord record;
  record.set_result(episode.result(), rules.facts().seats, rules.facts().teams);
  return record.result;
}

nb::object observation_of(const Rules& rules, const AnyEpisode& episode, Seat seat) {
  Array<float> observation(1, rules.arrays->layout().shape);
  rules.arrays->observe(episode, seat, observation.row(0));
  return to_numpy(observation);
}

nb::dict actions_of(const Rules& rules, const AnyEpisode& episode) {
  nb::dict actions;
  for (const auto& [move, index] : rules.arrays->actions(episode)) actions[move.c_str()] = index;
  return actions;
}

}  // namespace

void bind_games(nb::module_& module) {
  bind_episode(module);
  nb::class_<Rules>(module, "Rules")
      .def(nb::init<const std::string&>())
      .def_static("of_python", rules_of_python)
      .def_prop_ro("name", [](const Rules& self) { return self.facts().name; })
      .def_prop_ro("spec", [](const Rules& self) { return self.facts().spec; })
      .def_prop_ro("seats", [](const Rules& self) { return self.facts().seats; })
      .def_prop_ro("teams", [](const Rules& self) { return self.facts().teams; })
      .def_prop_ro("hidden", [](const Rules& self) { return self.facts().hidden; })
      .def_prop_ro("has_move_cap", [](const Rules& self) { return self.facts().has_move_cap; })
      .def_prop_ro("shape", [](const Rules& self) { return self.arrays->layout().shape; })
      .def_prop_ro("action_count", [](const Rules& self) { return self.arrays->layout().actions; })
      .def_prop_ro("feature_counts",
                   [](const Rules& self) {
                     return std::pair(self.facts().signature.feature_count,
                                      self.facts().signature.move_feature_count);
                   })
      .def("sample", [](const Rules& self, const AnyEpisode& view,
                        std::uint64_t seed) { return self.arrays->sample(view, seed); })
      .def("episode", [](const Rules& self, const std::string& position,
                         std::uint64_t seed) { return self.any->episode(position, seed); })
      .def("opening", [](const Rules& self, std::uint64_t seed) { return self.any->opening(seed); })
      .def("replay", replay_record)
      .def("prelude",
           [](const Rules& self, const AnyEpisode& of) { return self.arrays->prelude(of); })
      .def("copy", [](const Rules& self, const AnyEpisode& of) { return self.arrays->copy(of); })
      .def("view", [](const Rules& self, const AnyEpisode& of,
                      Seat seat) { return self.arrays->view(of, seat); })
      .def("scores", scores_of)
      .def("observe", observation_of)
      .def("actions", actions_of);

  nb::class_<Environments>(module, "Environments")
      .def(nb::init<const Rules&, int, int, bool, int, bool>())
      .def("seed", &Environments::seed)
      .def("reset", &Environments::reset)
      .def("reset_to", &Environments::reset_to)
      .def("step", &Environments::step)
      .def("save", &Environments::save)
      .def("restore", &Environments::restore);
}

}  // namespace outback::python
