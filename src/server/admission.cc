#include "zouave/server/admission.h"

#include <algorithm>

#include "zouave/base/error.h"

namespace zouave::server {

std::shared_ptr<void> Admission::admit(Load call) {
  // Callers take turns, so a huge call slows the others no more than a large one does.
  constexpr size_t kMinLargeCalls = 16;
  Load& used = used_[call.tokens > kMaxSmallTokens ? 1 : 0];
  call.tokens = std::min(call.tokens, std::max(limit_.tokens / kMinLargeCalls, kMaxSmallTokens));
  call.bytes += kCallBytes;
  {
    const std::scoped_lock lock(mutex_);
    if (used.bytes > 0 &&
        (used.tokens + call.tokens > limit_.tokens || used.bytes + call.bytes > limit_.bytes))
      throw Overloaded("the queue is full; try again later");
    used = {used.tokens + call.tokens, used.bytes + call.bytes};
  }
  return {&used, [this, call](Load* counted) {
            const std::scoped_lock lock(mutex_);
            *counted = {counted->tokens - call.tokens, counted->bytes - call.bytes};
          }};
}

}  // namespace zouave::server
