#include "security/passwords.h"

#include <crypt.h>
#include <fmt/format.h>
#include <openssl/hmac.h>
#include <re2/re2.h>
#include <unistd.h>

#include <algorithm>
#include <memory>
#include <stdexcept>

namespace vmpulse::security {
namespace {

constexpr size_t kMaxWrongRemembered = 256;

const unsigned char* BytesOf(const std::string& text) {
  return reinterpret_cast<const unsigned char*>(text.data());
}

// "user:password", or empty if the header is malformed.
std::string Decode(std::string_view authorization) {
  static const RE2 kBasic(R"((?i:basic) +([A-Za-z0-9+/]+(={0,2})))");
  std::string encoded;
  std::string padding;
  if (!RE2::FullMatch({authorization.data(), authorization.size()}, kBasic, &encoded, &padding))
    return {};
  std::string text(encoded.size(), '\0');
  const int size = EVP_DecodeBlock(reinterpret_cast<unsigned char*>(text.data()), BytesOf(encoded),
                                   static_cast<int>(encoded.size()));
  return size < 0 ? "" : text.substr(0, static_cast<size_t>(size) - padding.size());
}

bool Matches(const std::string& password, const std::string& hash) {
  constexpr size_t kBytesThatCount = 72;  // crypt would refuse a far longer one
  constexpr size_t kSettingBytes = 29;    // the version, the cost and the salt
  const auto scratch = std::make_unique<crypt_data>();
  const char* result = crypt_rn(password.substr(0, kBytesThatCount).c_str(), hash.c_str(),
                                scratch.get(), sizeof *scratch);
  return result != nullptr && std::string_view(result).size() == hash.size() &&
         CRYPTO_memcmp(result + kSettingBytes, &hash[kSettingBytes], hash.size() - kSettingBytes) ==
             0;
}

void SpendTime(int cost) { Matches("", fmt::format("$2b${:02}${:.<53}", cost, "")); }

// Every failure takes as long as the costliest hash, so that its time does not tell who is a user.
Verdict Verify(const config::Users& users, const std::string& user, const std::string& password) {
  int highest = 0;
  for (const auto& entry : users) highest = std::max(highest, entry.second.cost);
  const auto known = users.find(user);
  if (known == users.end()) {
    SpendTime(highest);
    return Verdict::kWrong;
  }
  if (Matches(password, known->second.text)) return Verdict::kRight;
  // Each of these doubles the time spent so far.
  for (int cost = known->second.cost; cost < highest; ++cost) SpendTime(cost);
  return Verdict::kWrong;
}

}  // namespace

Passwords::Passwords() {
  if (getentropy(secret_.data(), secret_.size()) != 0)
    throw std::runtime_error("cannot get random bytes");
}

Verdict Passwords::Check(const config::Users& users, std::string_view authorization,
                         const std::string& peer) {
  const std::string credentials = Decode(authorization);
  const size_t colon = credentials.find(':');
  // crypt would take a NUL for the password's end.
  if (colon == std::string::npos || credentials.find('\0') != std::string::npos)
    return Verdict::kWrong;
  const std::string user = credentials.substr(0, colon);

  // With the hash in it, what is remembered lapses when the user is changed or removed.
  const auto known = users.find(user);
  const Digest attempt =
      DigestOf(fmt::format("{:60}{}", known == users.end() ? "" : known->second.text, credentials));
  std::optional<Verdict> verdict = Recall(user, attempt);
  if (verdict) return *verdict;

  queue_.Run(peer, [&] {
    verdict = Recall(user, attempt);  // the same may have been checked while this one waited
    if (verdict) return;
    verdict = Verify(users, user, credentials.substr(colon + 1));
    Remember(user, attempt, *verdict);
  });
  return verdict.value_or(Verdict::kBusy);
}

// Keyed, so that comparing digests in variable time gives nothing away.
Passwords::Digest Passwords::DigestOf(const std::string& text) const {
  Digest digest{};
  if (HMAC(EVP_sha256(), secret_.data(), static_cast<int>(secret_.size()), BytesOf(text),
           text.size(), digest.data(), nullptr) == nullptr) {
    throw std::runtime_error("OpenSSL has no HMAC with SHA-256");
  }
  return digest;
}

std::optional<Verdict> Passwords::Recall(const std::string& user, const Digest& attempt) {
  const std::scoped_lock lock(mutex_);
  if (wrong_.contains(attempt)) return Verdict::kWrong;
  const auto right = right_.find(user);
  if (right != right_.end() && right->second == attempt) return Verdict::kRight;
  return std::nullopt;
}

void Passwords::Remember(const std::string& user, const Digest& attempt, Verdict verdict) {
  const std::scoped_lock lock(mutex_);
  if (verdict == Verdict::kRight) {
    right_[user] = attempt;
  } else {
    if (wrong_.size() == kMaxWrongRemembered) wrong_.clear();
    wrong_.insert(attempt);
  }
}

}  // namespace vmpulse::security
