#include "kube/objects/validation/validation_formats.hpp"

#include <arpa/inet.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string/case_conv.hpp>

namespace kr::kube {
namespace {

constexpr size_t kLongestLabel = 63;
constexpr size_t kLongestSubdomain = 253;

bool is_small_letter(char c) { return c >= 'a' && c <= 'z'; }
bool is_decimal_digit(char c) { return c >= '0' && c <= '9'; }
bool is_small_or_digit(char c) { return is_small_letter(c) || is_decimal_digit(c); }
bool is_letter_or_digit(char c) { return is_small_or_digit(c) || (c >= 'A' && c <= 'Z'); }

bool consists_of(std::string_view text, bool (*is_plain)(char), std::string_view signs) {
  return std::ranges::all_of(text, [&](char c) { return is_plain(c) || signs.find(c) != std::string_view::npos; });
}

// The signs may stand only between plain characters.
bool is_word_of(std::string_view text, bool (*is_plain)(char), std::string_view signs) {
  return !text.empty() && is_plain(text.front()) && is_plain(text.back()) && consists_of(text, is_plain, signs);
}

template <typename Predicate>
bool all_parts(std::string_view text, char separator, const Predicate& accepts) {
  for (size_t end = text.find(separator); end != std::string_view::npos; end = text.find(separator)) {
    if (!accepts(text.substr(0, end))) return false;
    text.remove_prefix(end + 1);
  }
  return accepts(text);
}

bool is_listed(std::string_view word, std::string_view words) {
  return !all_parts(words, ' ', [&](std::string_view each) { return each != word; });
}

bool is_dns_word(std::string_view text) { return is_word_of(text, is_small_or_digit, "-"); }
bool is_dns_label(std::string_view text) { return text.size() <= kLongestLabel && is_dns_word(text); }
bool is_subdomain(std::string_view text) {
  return text.size() <= kLongestSubdomain && all_parts(text, '.', is_dns_word);
}

bool is_label_value(std::string_view text) {
  return text.empty() || (text.size() <= kLongestLabel && is_word_of(text, is_letter_or_digit, "-_."));
}

bool is_label_key(std::string_view text) {
  if (const size_t slash = text.find('/'); slash != std::string_view::npos) {
    if (!is_subdomain(text.substr(0, slash))) return false;
    text.remove_prefix(slash + 1);
  }
  return !text.empty() && is_label_value(text);
}

bool is_annotation_key(std::string_view text) { return is_label_key(boost::to_lower_copy(std::string(text))); }

bool is_path_segment(std::string_view text) {
  return text != "." && text != ".." && text.find_first_of("/%") == std::string_view::npos;
}

bool is_port_name(std::string_view text) {
  constexpr size_t kLongest = 15;
  return text.size() <= kLongest && is_dns_word(text) && text.find("--") == std::string_view::npos &&
         std::ranges::any_of(text, is_small_letter);
}

bool is_percentage(std::string_view text) {
  return text.size() > 1 && text.ends_with('%') && consists_of(text.substr(0, text.size() - 1), is_decimal_digit, "");
}

bool is_resource_name(std::string_view text) {
  if (!is_label_key(text)) return false;
  if (text.find('/') != std::string_view::npos) return !text.starts_with("requests.");
  return is_listed(text, "cpu memory ephemeral-storage") || text.starts_with("hugepages-");
}

bool is_variable_name(std::string_view text) {
  return std::ranges::all_of(text, [](char c) { return c >= ' ' && c <= '~' && c != '='; });
}

bool is_data_key(std::string_view text) {
  return text.size() <= kLongestSubdomain && consists_of(text, is_letter_or_digit, "-_.") && text != "." &&
         !text.starts_with("..");
}

bool is_image_text(std::string_view text) {
  return text.find_first_not_of(" \t\r\n") == 0 && text.find_last_not_of(" \t\r\n") == text.size() - 1;
}

bool is_inner_path(std::string_view text) {
  return !text.starts_with('/') && all_parts(text, '/', [](std::string_view part) { return part != ".."; });
}

bool is_pod_field(std::string_view text) {
  if (text.starts_with("metadata.labels['") || text.starts_with("metadata.annotations['")) return text.ends_with("']");
  return is_listed(text,
                   "metadata.name metadata.namespace metadata.uid metadata.labels metadata.annotations spec.nodeName "
                   "spec.host spec.serviceAccountName status.hostIP status.hostIPs status.podIP status.podIPs");
}

bool is_finalizer(std::string_view text) {
  return is_label_key(text) &&
         (text.find('/') != std::string_view::npos || is_listed(text, "kubernetes orphan foregroundDeletion"));
}

bool is_own_resource(std::string_view text) {
  return (text.starts_with("limits.") || text.starts_with("requests.")) &&
         is_resource_name(text.substr(text.find('.') + 1));
}

bool is_address(std::string_view text) {
  in6_addr parsed{};
  const std::string address(text);
  return inet_pton(AF_INET, address.c_str(), &parsed) == 1 || inet_pton(AF_INET6, address.c_str(), &parsed) == 1;
}

bool is_sysctl_name(std::string_view text) { return is_word_of(text, is_small_or_digit, "-_./"); }

// Only the first part is looked up: the rest of the time zone database changes from one server to another.
bool is_time_zone(std::string_view text) {
  const auto is_part = [](std::string_view part) {
    return !part.empty() && consists_of(part, is_letter_or_digit, "_-+");
  };
  if (const size_t slash = text.find('/'); slash != std::string_view::npos) {
    return all_parts(text, '/', is_part) &&
           is_listed(text.substr(0, slash),
                     "Africa America Antarctica Arctic Asia Atlantic Australia Brazil Canada Chile Etc Europe Indian "
                     "Mexico Pacific US");
  }
  return is_listed(text,
                   "CET CST6CDT Cuba EET EST EST5EDT Egypt Eire Factory GB GB-Eire GMT GMT+0 GMT-0 GMT0 Greenwich HST "
                   "Hongkong Iceland Iran Israel Jamaica Japan Kwajalein Libya MET MST MST7MDT NZ NZ-CHAT Navajo PRC "
                   "PST8PDT Poland Portugal ROC ROK Singapore Turkey UCT UTC Universal W-SU WET Zulu");
}

constexpr std::string_view kKeyRule =
    "a key is up to 63 letters, digits, '-', '_' and '.', with a letter or digit at each end, perhaps after a domain "
    "in lower case and '/'";

constexpr std::array<TextFormat, 19> kTextFormats{{
    {"dnsLabel", is_dns_label, "name",
     "it is up to 63 lower-case letters, digits and '-', with a letter or digit at each end"},
    {"subdomain", is_subdomain, "name",
     "it is up to 253 lower-case letters, digits, '-' and '.', with a letter or digit at each end"},
    {"pathSegment", is_path_segment, "name", "it has no '/' and no '%'"},
    {"labelKey", is_label_key, "key", kKeyRule},
    {"annotationKey", is_annotation_key, "key", kKeyRule},
    {"labelValue", is_label_value, "label value",
     "it is up to 63 letters, digits, '-', '_' and '.', with a letter or digit at each end"},
    {"portName", is_port_name, "name for a port",
     "a name is up to 15 lower-case letters, digits and '-', with at least one letter; a number has no quotes"},
    {"percentage", is_percentage, "count or percentage", "write a count without quotes, or a whole percentage: 25%"},
    {"resourceName", is_resource_name, "resource",
     "the resources are cpu, memory, ephemeral-storage, hugepages-SIZE and DOMAIN/NAME"},
    {"variableName", is_variable_name, "name for a variable", "it is printable ASCII without '='"},
    {"dataKey", is_data_key, "key", "it is up to 253 letters, digits, '-', '_' and '.'"},
    {"image", is_image_text, "image", "it has no space at either end"},
    {"innerPath", is_inner_path, "path", "it is relative, and has no '..'"},
    {"podField", is_pod_field, "field of a pod", "it is such as metadata.name, spec.nodeName or status.podIP"},
    {"finalizer", is_finalizer, "finalizer", "it is DOMAIN/NAME"},
    {"ownResource", is_own_resource, "resource of a container", "it is such as limits.cpu or requests.memory"},
    {"address", is_address, "IP address", "it is such as 10.0.0.1 or 2001:db8::1"},
    {"sysctl", is_sysctl_name, "sysctl", "it is such as net.core.somaxconn"},
    {"timeZone", is_time_zone, "time zone", "it is a name of the tz database, such as Etc/UTC or Europe/Berlin"},
}};

}  // namespace

const TextFormat* format_named(std::string_view name) {
  const auto* format = std::ranges::find(kTextFormats, name, &TextFormat::name);
  return format == kTextFormats.end() ? nullptr : format;
}

void require_format(const Field& field, std::string_view text, const TextFormat& format) {
  if (!format.accepts(text))
    field.fail("bad-value", fmt::format("is not a valid {}", format.noun), std::string(format.rule));
}

}  // namespace kr::kube
