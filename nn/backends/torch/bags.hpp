#pragma once

#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

#include <torch/csrc/autograd/custom_function.h>
#include <torch/types.h>

namespace outback::detail {

template <class T>
torch::Tensor to_tensor(const std::vector<T>& values, torch::Device device) {
  // from_blob takes a pointer to mutable data, but the copy only reads it. A copy to a GPU has
  // read pageable memory by the time that it returns, so it need not wait for earlier kernels.
  return torch::from_blob(const_cast<T*>(values.data()),  // NOLINT(*-const-cast)
                          {std::ssize(values)}, torch::dtype<T>())
      .to(device, c10::CppTypeToScalarType<T>::value, /*non_blocking=*/true, /*copy=*/true);
}

// Lists of rows of a table: bag i is items[offsets[i]] up to items[offsets[i + 1]].
struct Bags {
  std::vector<std::int32_t> items;
  std::vector<std::int32_t> offsets;

  // For each row of the table, the bags that hold it. A counting sort.
  Bags transposed(std::int64_t rows) const {
    Bags result{std::vector<std::int32_t>(items.size()), std::vector<std::int32_t>(rows + 2)};
    for (const auto item : items) ++result.offsets[item + 2];
    std::partial_sum(result.offsets.begin(), result.offsets.end(), result.offsets.begin());
    for (std::int32_t bag = 0; bag + 1 < std::ssize(offsets); ++bag) {
      for (auto i = offsets[bag]; i < offsets[bag + 1]; ++i) {
        result.items[result.offsets[items[i] + 1]++] = bag;
      }
    }
    result.offsets.pop_back();
    return result;
  }
};

// Sums each bag's rows. The gradient is the same sum over the transposed bags, which is several
// times quicker than embedding_bag's own backward pass, and deterministic on any device.
class SumRows : public torch::autograd::Function<SumRows> {
 public:
  static torch::Tensor of(const torch::Tensor& table, const Bags& bags) {
    if (!torch::GradMode::is_enabled()) return sum(table, bags);
    return apply(table, &bags);
  }

  static torch::Tensor forward(torch::autograd::AutogradContext* context,
                               const torch::Tensor& table, const Bags* bags) {
    const Bags transposed = bags->transposed(table.size(0));
    context->saved_data["items"] = to_tensor(transposed.items, table.device());
    context->saved_data["offsets"] = to_tensor(transposed.offsets, table.device());
    return sum(table, *bags);
  }

  static torch::autograd::variable_list backward(torch::autograd::AutogradContext* context,
                                                 const torch::autograd::variable_list& gradients) {
    return {sum(gradients[0].contiguous(), context->saved_data["items"].toTensor(),
                context->saved_data["offsets"].toTensor()),
            {}};
  }

 private:
  static torch::Tensor sum(const torch::Tensor& table, const Bags& bags) {
    return sum(table, to_tensor(bags.items, table.device()),
               to_tensor(bags.offsets, table.device()));
  }

  static torch::Tensor sum(const torch::Tensor& table, const torch::Tensor& items,
                           const torch::Tensor& offsets) {
    return std::get<0>(torch::embedding_bag(table.detach(), items, offsets, false, /*mode=*/0,
                                            false, {}, /*include_last_offset=*/true));
  }
};

}  // namespace outback::detail
