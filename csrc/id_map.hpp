// Numbers 64-bit keys 0, 1, 2, ... in order of arrival.
// It is emptied for every block of trees, which std::unordered_map's nodes make too slow.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace treekern {

class IdMap {
 public:
  // Empties the map and makes room for `most` keys.
  void reset(size_t most) {
    for (shift_ = 62; (size_t{1} << (64 - shift_)) < 2 * most;) --shift_;
    entries_.assign(size_t{1} << (64 - shift_), Entry{0, -1});
    size_ = 0;
  }

  // The key's number. A new key gets the size before the call.
  int32_t add(uint64_t key) {
    Entry& entry = entries_[locate(key)];
    if (entry.id < 0) entry = {key, size_++};
    return entry.id;
  }

  // Gives back the room that no key took. No more keys may be added.
  void shrink() {
    std::vector<Entry> old;
    old.swap(entries_);
    const int32_t size = size_;
    reset(size + 1);
    for (const Entry& entry : old)
      if (entry.id >= 0) entries_[locate(entry.key)] = entry;
    size_ = size;
  }

  int32_t find(uint64_t key) const { return entries_[locate(key)].id; }  // -1 if absent
  int32_t size() const { return size_; }

  static uint64_t pair(uint32_t high, uint32_t low) { return uint64_t{high} << 32 | low; }

 private:
  struct Entry {
    uint64_t key;
    int32_t id;
  };

  size_t locate(uint64_t key) const {
    size_t at = (key ^ key >> 29) * 0x9E3779B97F4A7C15u >> shift_;
    while (entries_[at].id >= 0 && entries_[at].key != key) at = (at + 1) & (entries_.size() - 1);
    return at;
  }

  std::vector<Entry> entries_;
  int shift_ = 62;
  int32_t size_ = 0;
};

}  // namespace treekern
