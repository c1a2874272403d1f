#include "model/int8/int8_linear.h"

#include <algorithm>
#include <cmath>

#include "base/threads.h"
#include "model/int8/read_ahead.h"
#include "model/tensors/eigen.h"

namespace regard {
namespace {

// A blob holds this header, then gains and centres [inputs], scales, sums and biases [outputs], and
// values.
struct alignas(64) LinearHeader {
  std::int32_t inputs;
  std::int32_t outputs;
  Storage storage;

  int padded_inputs() const { return round_up(inputs, kBlock); }
  int padded_outputs() const { return round_up(outputs, kBlock); }
  std::size_t values_offset() const {
    return sizeof *this + 4 * (2 * padded_inputs() + 3 * padded_outputs());
  }
  std::size_t blob_size() const {
    return values_offset() + static_cast<std::size_t>(padded_inputs()) * padded_outputs();
  }
};

// Each input is multiplied by a gain, and its weights are divided by it. The product is unchanged,
// but an input with large weights gets more of the byte's range, and so is rounded less.
Eigen::RowVectorXf gains_for(const LinearWeights& layer, Storage storage, int parts,
                             const InputStatistics& seen) {
  const int part_size = layer.outputs / parts;
  Eigen::RowVectorXf total = Eigen::RowVectorXf::Zero(layer.inputs);
  for (int part = 0; part < parts; ++part) {
    Eigen::RowVectorXf squares = Eigen::RowVectorXf::Constant(layer.inputs, 1e-30F);
    for (int o = part * part_size; o < (part + 1) * part_size; ++o) {
      squares += weights_of(layer).row(o).cwiseAbs2();
    }
    total += squares / squares.mean();
  }
  Eigen::RowVectorXf norms = total.cwiseMax(1e-8F).cwiseSqrt();
  if (storage == Storage::rows) return norms.cwiseSqrt();
  if (seen.variance.empty()) return norms;
  // These gains minimise |x ⊙ gains| |W / gains|, with which the error grows. The 0.05 allows for
  // inputs that vary more on real text than they did in calibration.
  const auto variance = as_eigen(seen.variance).array();
  return (norms.array() / (variance / (variance.mean() + 1e-30F) + 0.05F).sqrt()).sqrt();
}

// Fewer multiply-adds than this are not worth a thread.
constexpr std::size_t kLeastWork = 1 << 16;

}  // namespace

Blob pack_linear(const LinearWeights& layer, Storage storage, int parts,
                 const InputStatistics& seen) {
  const LinearHeader header{layer.inputs, layer.outputs, storage};
  const std::size_t inputs = header.padded_inputs();
  const std::size_t outputs = header.padded_outputs();
  char* data = nullptr;
  Blob blob = Blob::allocate(header.blob_size(), data);
  std::memcpy(data, &header, offsetof(LinearHeader, storage) + sizeof storage);
  auto* const gains_and_centres = reinterpret_cast<float*>(data + sizeof header);
  float* const scales = gains_and_centres + 2 * inputs;
  float* const sums = scales + outputs;
  float* const biases = sums + outputs;
  auto* const values = reinterpret_cast<std::int8_t*>(data + header.values_offset());

  const Eigen::RowVectorXf gains = gains_for(layer, storage, parts, seen);
  std::copy(gains.begin(), gains.end(), gains_and_centres);
  std::ranges::copy(seen.mean, gains_and_centres + inputs);
  const std::size_t strip = kernels().strip;
  parallel_for(outputs / kBlock, [&](int block) {
    Eigen::RowVectorXf row(inputs);
    Eigen::RowVectorXi bytes(inputs);
    for (int o = block * kBlock; o < std::min((block + 1) * kBlock, layer.outputs); ++o) {
      biases[o] = layer.bias[o];
      if (!seen.mean.empty()) biases[o] += weights_of(layer).row(o).dot(as_eigen(seen.mean));
      row.setZero();
      row.head(layer.inputs) = weights_of(layer).row(o).cwiseQuotient(gains);
      if (storage == Storage::panels) kernels().rotate(row.data(), static_cast<int>(inputs));
      scales[o] = std::max(row.cwiseAbs().maxCoeff() / 127, 1e-20F);
      bytes = (row / scales[o]).array().rint().cast<int>();
      sums[o] = static_cast<float>(bytes.sum());
      std::int8_t* const panel = values + o / strip * strip * inputs + o % strip * 4;
      for (std::size_t i = 0; i < inputs; ++i) {
        (storage == Storage::rows ? values[i * outputs + o] : panel[i / 4 * 4 * strip + i % 4]) =
            static_cast<std::int8_t>(bytes[i]);
      }
    }
  });
  return blob;
}

Int8Linear::Int8Linear(Blob blob, int inputs, int outputs) : blob_(std::move(blob)) {
  const auto* header = blob_.as<LinearHeader>();
  if (blob_.bytes.size() < sizeof *header || header->inputs != inputs || header->outputs <= 0 ||
      (outputs != 0 && header->outputs != outputs) || header->blob_size() != blob_.bytes.size()) {
    fail("a packed matrix has the wrong shape");
  }
  storage_ = header->storage;
  outputs_ = header->outputs;
  gains_and_centres_ = reinterpret_cast<const float*>(header + 1);
  matrix_.inputs = header->padded_inputs();
  matrix_.outputs = header->padded_outputs();
  matrix_.scales = gains_and_centres_ + 2 * matrix_.inputs;
  matrix_.sums = matrix_.scales + matrix_.outputs;
  matrix_.biases = matrix_.sums + matrix_.outputs;
  matrix_.values = blob_.as<std::int8_t>() + header->values_offset();
}

// Each token needs a twentieth of a sparse layer's weights, so this many need most of them.
void Int8Linear::expect(int tokens) const {
  constexpr int kEnoughTokens = 24;
  stop_reading_ahead();
  if (storage_ == Storage::rows && tokens >= kEnoughTokens)
    read_ahead(matrix_.values, static_cast<std::size_t>(matrix_.inputs) * matrix_.outputs);
}

Matrix Int8Linear::operator()(const Matrix& x) const {
  const KernelSet& kernel = kernels();
  const int rows = x.rows();
  const int last = round_up(outputs_, kPanel);
  Matrix bytes(rows, matrix_.inputs / sizeof(float));
  std::vector<QuantisedRow> quantised(rows);
  Matrix y(rows, outputs_);

  const std::size_t inputs = static_cast<std::size_t>(rows) * matrix_.inputs;
  split_briefly(rows, inputs * 16 / kLeastWork, [&](int first, int end) {
    Matrix scratch(1, matrix_.inputs);
    for (int r = first; r < end; ++r) {
      quantised[r].values = reinterpret_cast<std::uint8_t*>(bytes[r]);
      kernel.quantise(x[r], x.columns(), gains_and_centres_, storage_ == Storage::panels,
                      scratch[0], quantised[r]);
    }
    if (storage_ == Storage::rows) {
      kernel.multiply_sparse(quantised.data() + first, end - first, matrix_, last, y[first],
                             y.stride());
    }
  });
  if (storage_ == Storage::rows) return y;

  // Threads share out the outputs, so that each reads only its own part of the weights. Any beyond
  // one for each block of outputs share out the rows too.
  const std::size_t blocks = matrix_.outputs / kBlock;
  const std::size_t pieces = brief_pieces(inputs * last / kLeastWork);
  const std::size_t across = std::min(pieces, blocks);
  const std::size_t down = std::min<std::size_t>(pieces / across, rows);
  parallel_for(across * down, [&](std::size_t piece) {
    const auto column = [&](std::size_t i) {
      return std::min<int>(last, i * blocks / across * kBlock);
    };
    const int top = static_cast<int>(piece / across * rows / down);
    const int bottom = static_cast<int>((piece / across + 1) * rows / down);
    kernel.multiply(quantised.data() + top, bottom - top, matrix_, column(piece % across),
                    column(piece % across + 1), y[top], y.stride(), waiting_reads());
  });
  return y;
}

}  // namespace regard
