#include <mutex>

#include "outback/engine/base/error.hpp"
#include "outback/tools/python/array.hpp"

namespace outback::python {
namespace {

class Environments {
 public:
  Environments(const Rules& rules, int size, int threads, bool random_openings)
      : rules_(rules),
        size_(size),
        envs_(rules.arrays->vector_env({size, threads, random_openings})) {}

  void seed(std::uint64_t seed) {
    alone([&] { envs_->seed(seed); });
  }
  nb::tuple reset() {
    return report([&](const VectorEnv::Output& output) { envs_->reset(output); });
  }
  nb::tuple step(const Given<std::int64_t>& actions) {
    // A copy, since another thread could change them after they have been checked.
    const std::vector<std::int64_t> own(actions.data(), actions.data() + actions.size());
    return report([&](const VectorEnv::Output& output) { envs_->step(own, output); });
  }
  std::string position(int index) {
    return alone([&] { return envs_->position(index); });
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
    alone([&] {
      action({observations.data(), masks.data(), seats.data(), rewards.data(), done.data()});
    });
    return nb::make_tuple(observations.release(), masks.release(), seats.release(),
                          rewards.release(), done.release());
  }

  Rules rules_;
  std::size_t size_;
  std::unique_ptr<VectorEnv> envs_;
  std::mutex mutex_;
};

void bind_episode(nb::module_& module) {
  nb::class_<AnyEpisode>(module, "Episode")
      .def("position", &AnyEpisode::position)
      .def("turn", &AnyEpisode::turn)
      .def("is_complete", &AnyEpisode::is_complete)
      .def("is_over", [](const AnyEpisode& self) { return self.result() != unfinished; })
      .def("picture",
           [](const AnyEpisode& self, bool coloured) { return self.picture({coloured}); })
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

std::unique_ptr<AnyEpisode> replay_record(const Rules& rules, std::string start,
                                          std::vector<std::string> deals,
                                          std::vector<std::string> moves) {
  GameRecord record;
  record.start = std::move(start);
  record.deals = std::move(deals);
  record.moves = std::move(moves);
  return replay(*rules.any, record, record.moves.size());
}

std::vector<double> scores_of(const Rules& rules, const AnyEpisode& episode) {
  GameRecord record;
  record.set_result(episode.result(), rules.facts().seats, rules.facts().teams);
  return record.result;
}

nb::object observation_of(const Rules& rules, const AnyEpisode& episode, Seat seat) {
  Array<float> observation(1, rules.arrays->layout().shape);
  rules.arrays->observe(episode, seat, observation.row(0));
  return observation.release();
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
      .def_prop_ro("name", [](const Rules& self) { return self.facts().name; })
      .def_prop_ro("spec", [](const Rules& self) { return self.facts().spec; })
      .def_prop_ro("seats", [](const Rules& self) { return self.facts().seats; })
      .def_prop_ro("teams", [](const Rules& self) { return self.facts().teams; })
      .def_prop_ro("hidden", [](const Rules& self) { return self.facts().hidden; })
      .def_prop_ro("shape", [](const Rules& self) { return self.arrays->layout().shape; })
      .def_prop_ro("action_count", [](const Rules& self) { return self.arrays->layout().actions; })
      .def("episode", [](const Rules& self, const std::string& position,
                         std::uint64_t seed) { return self.any->episode(position, seed); })
      .def("opening", [](const Rules& self, std::uint64_t seed) { return self.any->opening(seed); })
      .def("replay", replay_record)
      .def("copy", [](const Rules& self, const AnyEpisode& of) { return self.arrays->copy(of); })
      .def("view", [](const Rules& self, const AnyEpisode& of,
                      Seat seat) { return self.arrays->view(of, seat); })
      .def("scores", scores_of)
      .def("observe", observation_of)
      .def("actions", actions_of);

  nb::class_<Environments>(module, "Environments")
      .def(nb::init<const Rules&, int, int, bool>())
      .def("seed", &Environments::seed)
      .def("reset", &Environments::reset)
      .def("step", &Environments::step)
      .def("position", &Environments::position);
}

}  // namespace outback::python
