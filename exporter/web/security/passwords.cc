#include "web/security/passwords.h"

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

constexpr size_t kMaxCachedWrong = 256;

const unsigned char* BytesOf(const std::string& text) {
  return reinterpret_cast<const unsigned char*>(text.data());
}

// Returns "user:password", or nothing if the header is malformed.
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
  constexpr size_t kBytesThatCount = 72;  // bcrypt ignores the rest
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
PasswordResult Verify(const config::Users& users, const std::string& user,
                      const std::string& password) {
  int highest = 0;
  for (const auto& entry : users) highest = std::max(highest, entry.second.cost);
  const auto known = users.find(user);
  if (known == users.end()) {
    SpendTime(highest);
    return PasswordResult::kWrong;
  }
  if (Matches(password, known->second.text)) return PasswordResult::kRight;
  // Each of these doubles the time spent so far.
  for (int cost = known->second.cost; cost < highest; ++cost) SpendTime(cost);
  return PasswordResult::kWrong;
}

}  // namespace

Passwords::Passwords() {
  if (getentropy(secret_.data(), secret_.size()) != 0)
    throw std::runtime_error("cannot get random bytes");
}

PasswordResult Passwords::Check(const config::Users& users, std::string_view authorization,
                                const std::string& peer) {
  const std::string credentials = Decode(authorization);
  const size_t colon = credentials.find(':');
  // crypt would take a NUL for the password's end.
  if (colon == std::string::npos || credentials.find('\0') != std::string::npos)
    return PasswordResult::kWrong;
  const std::string user = credentials.substr(0, colon);

  // The digest includes the user's hash, so a cached result lapses if the user is changed or
  // removed.
  const auto known = users.find(user);
  const Digest attempt =
      DigestOf(fmt::format("{:60}{}", known == users.end() ? "" : known->second.text, credentials));
  std::optional<PasswordResult> result = FindInCache(user, attempt);
  if (result) return *result;

  queue_.Run(peer, [&] {
    result = FindInCache(user, attempt);  // another thread may have checked it meanwhile
    if (result) return;
    result = Verify(users, user, credentials.substr(colon + 1));
    AddToCache(user, attempt, *result);
  });
  return result.value_or(PasswordResult::kBusy);
}

// The digest is keyed with a secret, so the time that comparing digests takes reveals nothing.
Passwords::Digest Passwords::DigestOf(const std::string& text) const {
  Digest digest{};
  if (HMAC(EVP_sha256(), secret_.data(), static_cast<int>(secret_.size()), BytesOf(text),
           text.size(), digest.data(), nullptr) == nullptr) {
    throw std::runtime_error("OpenSSL has no HMAC with SHA-256");
  }
  return digest;
}

std::optional<PasswordResult> Passwords::FindInCache(const std::string& user,
                                                     const Digest& attempt) {
  const std::scoped_lock lock(mutex_);
  if (wrong_.contains(attempt)) return PasswordResult::kWrong;
  const auto right = right_.find(user);
  if (right != right_.end() && right->second == attempt) return PasswordResult::kRight;
  return std::nullopt;
}

void Passwords::AddToCache(const std::string& user, const Digest& attempt, PasswordResult result) {
  const std::scoped_lock lock(mutex_);
  if (result == PasswordResult::kRight) {
    right_[user] = attempt;
  } else {
    if (wrong_.size() == kMaxCachedWrong) wrong_.clear();
    wrong_.insert(attempt);
  }
}

}  // namespace vmpulse::security
