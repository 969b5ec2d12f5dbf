#include "kube/objects/pods/images.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <sstream>

#include "base/text.hpp"

namespace kr::kube {
namespace {

std::string with_registry(const std::string& repository) {
  const size_t slash = repository.find('/');
  const std::string head = slash == std::string::npos ? "" : repository.substr(0, slash);
  const bool is_registry = head == "localhost" || head.find_first_of(".:") != std::string::npos;
  if (is_registry && head != "docker.io" && head != "index.docker.io") return repository;
  const std::string path = is_registry ? repository.substr(slash + 1) : repository;
  return (path.find('/') == std::string::npos ? "docker.io/library/" : "docker.io/") + path;
}

bool names_image(const std::string& entry, const std::string& image) {
  const ImageName wanted = parse_image(entry);
  const ImageName given = parse_image(image);
  return wanted.repository == given.repository &&
         (wanted.digest.empty() ? wanted.tag == given.tag : wanted.digest == given.digest);
}

// A forgotten tag is the likeliest mistake, and is too long an edit for a spelling suggestion.
std::string nearest_image(const std::string& entry, const std::set<std::string>& images) {
  std::vector<std::string> other_tags;
  for (const std::string& image : images) {
    if (parse_image(image).repository == parse_image(entry).repository) other_tags.push_back(image);
  }
  if (other_tags.size() == 1) return fmt::format("did you mean '{}'?", other_tags.front());
  return suggest_or_list(entry, {images.begin(), images.end()}, "images");
}

// The workloads' images that the parameter names.
std::set<std::string> listed_images(const char* parameter, const std::vector<Workload>& workloads,
                                    const Settings& settings, Notes& notes) {
  const auto setting = settings.find(parameter);
  if (setting == settings.end()) return {};
  std::set<std::string> images;
  for (const Workload& workload : workloads) images.insert(workload.pod.images.begin(), workload.pod.images.end());

  std::string list = setting->second.text;
  std::ranges::replace(list, ',', ' ');
  std::istringstream entries(list);
  std::set<std::string> listed;
  for (std::string entry; entries >> entry;) {
    bool matched = false;
    for (const std::string& image : images) {
      if (!names_image(entry, image)) continue;
      listed.insert(image);
      matched = true;
    }
    if (matched) continue;
    const Span& span = setting->second.span;
    notes.warnings.push_back(
        printable(fmt::format("{}{} has '{}', which is the image of no workload; {}",
                              span.file ? place(span) + ": " : "", parameter, entry, nearest_image(entry, images))));
  }
  return listed;
}

}  // namespace

ImageName parse_image(const std::string& reference) {
  const size_t at = reference.find('@');
  const std::string name = reference.substr(0, at);
  const size_t colon = name.find(':', name.rfind('/') + 1);  // An earlier one comes before a registry's port.
  ImageName image{with_registry(name.substr(0, colon)), colon == std::string::npos ? "" : name.substr(colon + 1),
                  at == std::string::npos ? "" : reference.substr(at + 1)};
  if (image.tag.empty() && image.digest.empty()) image.tag = "latest";
  return image;
}

bool is_an_image_name(const std::string& reference) {
  const ImageName image = parse_image(reference);
  const auto has_only = [](std::string_view text, std::string_view more) {
    return std::ranges::all_of(text, [&](char c) {
      return (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9') || more.find(c) != std::string::npos;
    });
  };
  const std::string_view path = std::string_view(image.repository).substr(image.repository.find('/') + 1);
  return !reference.ends_with(':') && !reference.ends_with('@') && reference.find(":@") == std::string::npos &&
         !path.empty() && !path.starts_with('/') && !path.ends_with('/') && has_only(path, "._-/") &&
         has_only(image.tag, "._-ABCDEFGHIJKLMNOPQRSTUVWXYZ");
}

bool always_pulls(const Field& container) {
  const std::string policy = container["imagePullPolicy"].one_of({"Always", "IfNotPresent", "Never"});
  if (!policy.empty()) return policy == "Always";
  return !container["image"].empty() && parse_image(container["image"].text()).tag == "latest";
}

void mark_images(std::vector<Workload>& workloads, const Settings& settings, Notes& notes) {
  const std::set<std::string> missing = listed_images(kMissingImages, workloads, settings, notes);
  const std::set<std::string> unready = listed_images(kUnreadyImages, workloads, settings, notes);
  for (Workload& workload : workloads) {
    const std::vector<std::string>& own = workload.pod.images;
    const auto first = std::ranges::find_if(own, [&](const std::string& image) { return missing.contains(image); });
    if (first != own.end()) workload.missing_image = *first;
    workload.never_ready = workload.pod.conduct.has_a_blind_probe ||
                           std::ranges::any_of(own, [&](const std::string& image) { return unready.contains(image); });
  }
}

}  // namespace kr::kube
