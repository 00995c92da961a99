#include "runner/wire/codec.hpp"

#include <cstring>

// A message is its index in the variant, then its fields. Numbers and flags are 32 bits in the
// machine's order; strings, lists and optionals begin with their length.
namespace sandcell::wire {
namespace {

template <typename T>
concept Record = requires(T& record) { T::fields(record); };

class Writer {
 public:
  void write(std::uint32_t number) {
    bytes_.append(reinterpret_cast<const char*>(&number), sizeof number);
  }
  void write(bool flag) { write(static_cast<std::uint32_t>(flag)); }
  void write(const std::string& text) {
    write(static_cast<std::uint32_t>(text.size()));
    bytes_ += text;
  }
  template <typename T>
  void write(const std::vector<T>& items) {
    write(static_cast<std::uint32_t>(items.size()));
    for (const T& item : items) write(item);
  }
  template <typename T>
  void write(const std::optional<T>& item) {
    write(item.has_value());
    if (item) write(*item);
  }
  template <Record T>
  void write(const T& record) {
    std::apply([&](const auto&... field) { (write(field), ...); }, T::fields(record));
  }

  std::string finish() { return std::move(bytes_); }

 private:
  std::string bytes_;
};

class Reader {
 public:
  explicit Reader(std::string_view bytes) : rest_(bytes) {}

  template <typename T>
  T next() {
    T value{};
    read(value);
    return value;
  }
  bool at_end() const { return rest_.empty(); }

 private:
  std::string_view take(std::size_t size) {
    if (size > rest_.size()) throw Malformed("a message is cut short");
    const auto taken = rest_.substr(0, size);
    rest_.remove_prefix(size);
    return taken;
  }

  void read(std::uint32_t& number) {
    std::memcpy(&number, take(sizeof number).data(), sizeof number);
  }
  void read(bool& flag) {
    const auto number = next<std::uint32_t>();
    if (number > 1) throw Malformed("a flag is neither 0 nor 1");
    flag = number == 1;
  }
  void read(std::string& text) { text = take(next<std::uint32_t>()); }
  // Nothing is reserved, so a false count runs out of bytes before it runs out of memory.
  template <typename T>
  void read(std::vector<T>& items) {
    for (auto count = next<std::uint32_t>(); count > 0; --count) items.push_back(next<T>());
  }
  template <typename T>
  void read(std::optional<T>& item) {
    if (next<bool>()) item = next<T>();
  }
  template <Record T>
  void read(T& record) {
    std::apply([&](auto&... field) { (read(field), ...); }, T::fields(record));
  }

  std::string_view rest_;
};

template <std::size_t Index = 0>
Message read_message(std::uint32_t kind, Reader& reader) {
  if constexpr (Index == std::variant_size_v<Message>) {
    throw Malformed("a message is of an unknown kind");
  } else {
    if (kind == Index) return reader.next<std::variant_alternative_t<Index, Message>>();
    return read_message<Index + 1>(kind, reader);
  }
}

}  // namespace

std::string encode(const Message& message) {
  Writer writer;
  writer.write(static_cast<std::uint32_t>(message.index()));
  std::visit([&](const auto& record) { writer.write(record); }, message);
  return writer.finish();
}

Message decode(std::string_view bytes) {
  Reader reader(bytes);
  Message message = read_message(reader.next<std::uint32_t>(), reader);
  if (!reader.at_end()) throw Malformed("a message has bytes to spare");
  return message;
}

}  // namespace sandcell::wire
