// nlohmann/json calls back once for each value, and the path of keys above it says what it is.
#include <unistd.h>

#include <array>
#include <cerrno>
#include <istream>
#include <optional>

#include "base/ascii.h"
#include "store/checkpoint/checkpoint.h"
#include "store/untrusted.h"

namespace regard {
namespace {

// Numbers go straight from digits to 32 bits: by way of a double, a few would round twice.
using FloatJson = nlohmann::basic_json<std::map, std::vector, std::string, bool, std::int64_t,
                                       std::uint64_t, float>;

// Hands the parser a block at a time. The parser keeps all the text since the start of its last
// string or number, so this is also where an endless one is stopped.
class BlockSource : public std::streambuf {
 public:
  using Read = std::function<std::size_t(char* block, std::size_t room)>;

  explicit BlockSource(Read read) : read_(std::move(read)) {}
  void value_ended() { since_last_value_ = 0; }

 private:
  int_type underflow() override {
    limits::check_size("a value", since_last_value_, limits::kValueBytes);
    const std::size_t size = read_(block_.data(), block_.size());
    since_last_value_ += size;
    setg(block_.data(), block_.data(), block_.data() + size);
    return size == 0 ? traits_type::eof() : traits_type::to_int_type(block_[0]);
  }

  Read read_;
  std::array<char, 1 << 16> block_{};
  std::size_t since_last_value_ = 0;
};

class WeightsReader {
 public:
  explicit WeightsReader(BlockSource& source) : source_(source) {}

  bool null() { return place("null"); }
  bool boolean(bool value) { return place(value ? "true" : "false"); }
  bool number_integer(std::int64_t value) {  // called for a minus sign only, "-0" included
    return in_data_ ? weight(-std::abs(static_cast<float>(value))) : scalar(std::to_string(value));
  }
  bool number_unsigned(std::uint64_t value) {
    return in_data_ ? weight(static_cast<float>(value)) : count(value);
  }
  bool number_float(float value, const std::string& digits) {
    return in_data_ ? weight(value) : scalar(digits);
  }
  bool binary(FloatJson::binary_t& /*never in JSON text*/) { return false; }

  bool string(std::string& text) {
    if (at({"format"})) is_weights_ = text == kJsonWeightsFormat;
    if (at({"tokenizer", kAny, "text"})) add_tokenizer_file(text);
    if (at({"tokenizer", kAny, "base64"})) add_tokenizer_file(from_base64(text));
    return scalar(in_config() ? FloatJson(text).dump() : "a string");
  }

  bool key(std::string& name) {
    if (name.size() > limits::kNameBytes) fail("the key {} is too long", excerpt(name));
    path_.back() = name;
    if (path_.size() > 1 && in_config()) add_to_config(FloatJson(name).dump() + ":");
    return true;
  }

  bool start_object(std::size_t /*size*/) {
    if (in_data_ || in_shape()) misplaced("an object");
    return enter("{");
  }
  bool start_array(std::size_t /*size*/) {
    if (in_data_ || in_shape()) misplaced("a list within its list");
    if (at({"tensors", kAny, "shape"})) shape_.emplace();
    in_data_ = at({"tensors", kAny, "data"});
    if (in_data_ && shape_) {
      // A false shape must not claim much memory; a larger tensor grows as its numbers come.
      data_.reserve(std::min<std::size_t>(count_numbers(path_[1], *shape_), 1 << 26));
    }
    return enter("[");
  }
  bool end_object() {
    leave("}");
    if (at({"tensors", kAny})) finish_tensor();
    return true;
  }
  bool end_array() {
    in_data_ = false;
    return leave("]");
  }

  bool parse_error(std::size_t byte, const std::string& /*token*/,
                   const FloatJson::exception& error) {
    constexpr int kNumberOverflow = 406;
    if (error.id == kNumberOverflow) fail("the number at byte {} is too large for 32 bits", byte);
    fail("it is cut short or not valid JSON, at byte {}", byte);
  }

  Checkpoint finish() {
    if (!is_weights_)
      fail("it is not JSON weights, for it lacks \"format\": \"{}\"", kJsonWeightsFormat);
    check_version();
    if (!checkpoint_.config.starts_with('{')) fail("it has no config");
    if (checkpoint_.tokenizer.empty()) fail("it has no tokenizer");
    if (checkpoint_.tensors.empty()) fail("it has no tensors");
    return std::move(checkpoint_);
  }

 private:
  static constexpr std::string_view kAny = "*";

  bool at(std::initializer_list<std::string_view> pattern) const {
    return std::ranges::equal(path_, pattern, [](const std::string& step, std::string_view wanted) {
      return wanted == kAny || step == wanted;
    });
  }
  bool in_config() const { return !path_.empty() && path_[0] == "config"; }
  bool in_shape() const { return shape_ && at({"tensors", kAny, "shape", ""}); }

  [[noreturn]] void misplaced(std::string_view what) const {
    fail("the {} of tensor {} holds {}", path_[2], excerpt(path_[1]), excerpt(what));
  }

  // Puts the config's text back together, token by token.
  void add_to_config(std::string_view token) {
    std::string& text = checkpoint_.config;
    if (!text.empty() && !is_one_of(text.back(), "{[:") && token != "}" && token != "]")
      text += ',';
    text += token;
    limits::check_size("its config", text.size(), limits::kDescriptionBytes);
  }

  bool enter(std::string_view bracket) {
    limits::check_nesting("it", path_.size() + 1);
    if (in_config()) add_to_config(bracket);
    path_.emplace_back();
    return true;
  }
  bool leave(std::string_view bracket) {
    path_.pop_back();
    if (in_config()) add_to_config(bracket);
    return true;
  }

  bool scalar(std::string_view string_or_number) {
    source_.value_ended();
    return place(string_or_number);
  }

  // Outside the config and the tensors, a value that this version does not know is passed over.
  bool place(std::string_view text) {
    if (in_data_ || in_shape()) misplaced(text);
    if (in_config()) add_to_config(text);
    return true;
  }

  bool count(std::uint64_t value) {
    if (at({"version"})) {
      version_ = value;
      if (is_weights_) check_version();  // at once, since the rest may be laid out otherwise
    }
    if (!shape_ || !in_shape()) return scalar(std::to_string(value));
    shape_->push_back(std::min<std::uint64_t>(value, INT64_MAX));
    count_numbers(path_[1], *shape_);
    return true;
  }

  void check_version() const {
    if (!version_) fail("it has no version");
    if (version_ != kJsonWeightsVersion) {
      fail("it is of version {}, and this regard reads version {}", *version_, kJsonWeightsVersion);
    }
  }

  bool weight(float value) {
    source_.value_ended();
    if (data_.size() == data_.capacity()) {
      const std::size_t most = shape_ ? count_numbers(path_[1], *shape_) : limits::kTensorNumbers;
      if (data_.size() >= most) misplaced("more numbers than its shape");
      data_.reserve(std::min(most, 2 * data_.size() + 1));
    }
    data_.push_back(value);
    return true;
  }

  void finish_tensor() {
    const std::string& name = path_[1];
    if (!shape_) fail("tensor {} has no shape", excerpt(name));
    if (const std::size_t needed = count_numbers(name, *shape_); data_.size() != needed) {
      fail("tensor {} has {} numbers, but its shape needs {}", excerpt(name), data_.size(), needed);
    }
    data_.shrink_to_fit();
    add_tensor(checkpoint_.tensors, name, Tensor::of(*shape_, std::exchange(data_, {})));
    shape_.reset();
  }

  void add_tokenizer_file(std::optional<std::string> content) {
    if (!content) fail("its tokenizer file {} is not valid base64", excerpt(path_[1]));
    if (checkpoint_.tokenizer.size() == limits::kTokenizerFiles) {
      fail("it has more than {} tokenizer files", limits::kTokenizerFiles);
    }
    checkpoint_.tokenizer[path_[1]] = std::move(*content);
  }

  BlockSource& source_;
  std::vector<std::string> path_;  // a key for each open object, "" for each open list
  bool is_weights_ = false;
  std::optional<std::uint64_t> version_;
  std::optional<std::vector<std::int64_t>> shape_;  // of the tensor being read
  std::vector<float> data_;
  bool in_data_ = false;
  Checkpoint checkpoint_;
};

Checkpoint parse_blocks(BlockSource::Read read) {
  BlockSource source(std::move(read));
  std::istream stream(&source);
  WeightsReader reader(source);
  FloatJson::sax_parse(stream, &reader);
  return reader.finish();
}

}  // namespace

Checkpoint parse_json_weights(std::string_view text) {
  return parse_blocks([&](char* block, std::size_t room) {
    const std::size_t size = text.copy(block, room);
    text.remove_prefix(size);
    return size;
  });
}

Checkpoint read_json_weights(const fs::path& path) {
  const FileDescriptor file = open_for_reading(path);
  try {
    return parse_blocks([&](char* block, std::size_t room) {
      const ssize_t size = TEMP_FAILURE_RETRY(::read(file.get(), block, room));
      if (size < 0) fail_on_file("read", path);
      return size;
    });
  } catch (const Error& error) {
    fail("cannot load {}: {}; `regard models export` writes a good one", path.string(),
         error.what());
  }
}

}  // namespace regard
