// Container images: how they are named, when they are pulled, and which of them are missing or never Ready.
#pragma once

#include <string>

#include "kube/objects/cluster.hpp"
#include "kube/objects/object.hpp"

namespace kr::kube {

constexpr const char* kMissingImages = "missing_images";
constexpr const char* kUnreadyImages = "unready_images";

// With the defaults of a container runtime: "nginx" is docker.io/library/nginx:latest.
struct ImageName {
  std::string repository;
  std::string tag;  // Empty only beside a digest.
  std::string digest;
};

ImageName parse_image(const std::string& reference);
// False of the usual slips, such as an empty tag, capitals or a placeholder.
bool is_an_image_name(const std::string& reference);

bool always_pulls(const Field& container);

// By the parameters missing_images and unready_images. Warns of an entry that matches no image.
void mark_images(std::vector<Workload>& workloads, const Settings& settings, Notes& notes);

}  // namespace kr::kube
