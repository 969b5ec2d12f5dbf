#include "editor/server.hpp"

#include <deque>

#include "base/text.hpp"
#include "editor/answers.hpp"

namespace kr::editor {
namespace {

enum class Failure {
  Parse = -32700,
  InvalidRequest = -32600,
  MethodNotFound = -32601,
  InvalidParams = -32602,
  Internal = -32603,
  NotInitialized = -32002,
  RequestFailed = -32803,
};

class Refusal : public std::runtime_error {
 public:
  Refusal(Failure why, const std::string& message) : std::runtime_error(message), failure(why) {}
  Failure failure;
};

std::string uri_in(const Json& params) { return params.at("textDocument").at("uri"); }

}  // namespace

class Server::Session {
 public:
  Session(std::string version, const std::optional<std::string>& library, Send send)
      : version_(std::move(version)), send_(std::move(send)), workspace_(library) {}

  void receive(const std::string& text) {
    const Json message = Json::parse(text, nullptr, false);
    if (message.is_discarded()) return fail(nullptr, Failure::Parse, "this is not JSON");
    const bool has_id = message.contains("id") && (message["id"].is_string() || message["id"].is_number());
    const Json id = has_id ? message["id"] : Json();
    if (!message.contains("method") || !message["method"].is_string()) {
      const bool is_a_response = message.contains("result") || message.contains("error");
      if (!is_a_response) fail(id, Failure::InvalidRequest, "a message needs a method");
      return;
    }
    static const Json no_params = Json::object();
    const Json& params = message.contains("params") ? message["params"] : no_params;
    const auto report = [&](Failure failure, const char* why) { has_id ? fail(id, failure, why) : log(why); };
    try {
      if (has_id) return send({{"id", id}, {"result", answer(message["method"], params)}});
      note(message["method"], params);
    } catch (const Refusal& refusal) {
      report(refusal.failure, refusal.what());
    } catch (const Json::exception& error) {
      report(Failure::InvalidParams, error.what());
    } catch (const InputError& error) {
      report(Failure::RequestFailed, error.what());
    } catch (const std::exception& error) {
      report(Failure::Internal, error.what());
    }
  }

  void check(const std::string& uri) {
    std::erase(unchecked, uri);
    Json found = Json::array();
    try {
      const View view = workspace_.view_of(uri);
      const Diagnosis diagnosis = diagnose(view);
      // A file that does not parse says nothing new about the company that it needs.
      if (diagnosis.parses || !companies_.contains(uri)) companies_[uri] = diagnosis.company;
      found = diagnostics({workspace_, view, Text(workspace_.buffers().at(uri))}, diagnosis);
    } catch (const std::exception& error) {
      log(error.what());
    }
    Json params{{"uri", uri}, {"diagnostics", found}};
    if (versions_.contains(uri)) params["version"] = versions_.at(uri);
    notify("textDocument/publishDiagnostics", params);
  }

  std::deque<std::string> unchecked;
  bool was_shut_down = false;
  bool has_exited = false;

 private:
  void send(Json message) {
    message["jsonrpc"] = "2.0";
    send_(message.dump(-1, ' ', false, Json::error_handler_t::replace));
  }
  void notify(const char* method, const Json& params) { send({{"method", method}, {"params", params}}); }
  void log(const char* text) { notify("window/logMessage", {{"type", 1}, {"message", printable(text)}}); }
  void fail(const Json& id, Failure failure, const char* text) {
    send({{"id", id}, {"error", {{"code", failure}, {"message", printable(text)}}}});
  }

  Json initialize(const Json& params) {
    const Json::json_pointer formats("/capabilities/textDocument/hover/contentFormat");
    hovers_in_markdown_ = params.contains(formats) && std::ranges::count(params[formats], Json("markdown")) > 0;
    is_initialized_ = true;
    constexpr int kWholeText = 1;
    const Json capabilities{{"positionEncoding", "utf-16"},
                            {"textDocumentSync", {{"openClose", true}, {"change", kWholeText}, {"save", true}}},
                            {"completionProvider", {{"triggerCharacters", Json::array({"."})}}},
                            {"hoverProvider", true},
                            {"definitionProvider", true},
                            {"documentSymbolProvider", true}};
    return {{"capabilities", capabilities}, {"serverInfo", {{"name", "kuberace"}, {"version", version_}}}};
  }

  Json answer(const std::string& method, const Json& params) {
    if (was_shut_down) throw Refusal(Failure::InvalidRequest, "the server has been shut down");
    if (method == "initialize") return initialize(params);
    if (!is_initialized_) throw Refusal(Failure::NotInitialized, "initialize comes first");
    if (method == "shutdown") {
      was_shut_down = true;
      unchecked.clear();
      return nullptr;
    }
    if (!is_one_of(method, {"textDocument/completion", "textDocument/hover", "textDocument/definition",
                            "textDocument/documentSymbol"}))
      throw Refusal(Failure::MethodNotFound, "there is no method '" + method + "'");
    const std::string uri = uri_in(params);
    if (!workspace_.buffers().contains(uri)) return nullptr;
    if (method == "textDocument/documentSymbol") return outline(workspace_.buffers().at(uri));

    const Text text(workspace_.buffers().at(uri));
    const Point point = text.point_at({params.at("position").at("line"), params.at("position").at("character")});
    if (!companies_.contains(uri)) check(uri);
    const View view = workspace_.view_of(uri);
    const Buffer buffer{workspace_, view, text};
    const Company company = current(companies_[uri], view);
    if (method == "textDocument/completion") return completions(buffer, company, point);
    if (method == "textDocument/hover") return hover(buffer, company, point, hovers_in_markdown_);
    return definitions(buffer, company, point);
  }

  // An import may have been typed since the last check.
  static Company current(Company company, const View& view) {
    const Company usual = usual_company(view);
    company.has_library = company.has_library || usual.has_library;
    company.models.insert(company.models.end(), usual.models.begin(), usual.models.end());
    return company;
  }

  void note(const std::string& method, const Json& params) {
    has_exited = method == "exit";
    if (!is_initialized_ || was_shut_down) return;
    if (method == "textDocument/didOpen") {
      update(params, params.at("textDocument").at("text"));
    } else if (method == "textDocument/didChange") {
      for (const Json& change : params.at("contentChanges")) {
        if (change.contains("range")) throw Refusal(Failure::InvalidParams, "a change must have the whole text");
        update(params, change.at("text"));
      }
    } else if (method == "textDocument/didClose") {
      const std::string uri = uri_in(params);
      workspace_.close(uri);
      companies_.erase(uri);
      versions_.erase(uri);
      notify("textDocument/publishDiagnostics", {{"uri", uri}, {"diagnostics", Json::array()}});
      check_all_again();
    } else if (method == "textDocument/didSave" || method == "workspace/didChangeWatchedFiles") {
      check_all_again();
    }
  }

  void update(const Json& params, std::string text) {
    const std::string uri = uri_in(params);
    workspace_.set(uri, std::move(text));
    if (const Json& document = params["textDocument"]; document.contains("version") && document["version"].is_number())
      versions_[uri] = document["version"];
    check_all_again();
    std::erase(unchecked, uri);
    unchecked.push_front(uri);
  }

  // Any of them may import the one that has changed.
  void check_all_again() {
    unchecked.clear();
    for (const auto& [uri, text] : workspace_.buffers()) unchecked.push_back(uri);
  }

  std::string version_;
  Send send_;
  Workspace workspace_;
  std::map<std::string, Company> companies_;
  std::map<std::string, Json> versions_;
  bool is_initialized_ = false;
  bool hovers_in_markdown_ = false;
};

Server::Server(std::string version, const std::optional<std::string>& library, Send send)
    : session_(std::make_unique<Session>(std::move(version), library, std::move(send))) {}
Server::~Server() = default;

void Server::receive(const std::string& message) { session_->receive(message); }
bool Server::has_a_buffer_to_check() const { return !session_->unchecked.empty(); }
void Server::check_a_buffer() { session_->check(std::string(session_->unchecked.front())); }
bool Server::was_shut_down() const { return session_->was_shut_down; }
bool Server::has_exited() const { return session_->has_exited; }

}  // namespace kr::editor
