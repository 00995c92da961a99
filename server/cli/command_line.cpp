#include "server/cli/command_line.hpp"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <iostream>

#include "server/cli/usage/outline.hpp"

namespace sandcell::server {
namespace {

constexpr int usage_error = 2;
constexpr const char* serve_group = "Options of serve";
constexpr const char* http_group = "Options of serve over HTTP";
constexpr const char* more_options = "`sandcell --help` has the options for settings and serving.";

class Parser {
 public:
  // `rest` follows "--". It is kept from CLI11, which would read "[a,b]" there as a list.
  explicit Parser(std::vector<std::string> rest) : rest_(std::move(rest)) {
    app_.set_version_flag("--version", "sandcell " SANDCELL_VERSION);
    app_.require_subcommand(0, 1);
    app_.fallthrough();
    add_sources();
    add_serve();
    command(app_, "sandbox", "Run the command after -- under the policy", sandbox_);
    add_config();
    add_configure_client();
    command(app_, "doctor", "Check this machine, and say how to fix what fails", doctor_);
    add_explain();
    command(app_, "recordings", "List the recorded sessions", recordings_);
    add_export();
    add_view();
  }

  CommandLine parse(std::vector<std::string> reversed) {
    try {
      app_.parse(reversed);
      finish_serve();
      place_rest();
    } catch (const CLI::ParseError& error) {
      line_.command = Finished{app_.exit(error) == 0 ? 0 : usage_error};
    }
    return line_;
  }

  usage::Outline outline() const { return usage::outline_of(app_); }

 private:
  template <typename Command>
  CLI::App& command(CLI::App& parent, const char* name, const char* help, const Command& value) {
    return *parent.add_subcommand(name, help)->footer(more_options)->callback([this, &value] {
      line_.command = value;
    });
  }

  // One value each time, taken as it is written.
  void repeatable(const char* names, const char* type, const char* help,
                  std::vector<std::string>& values) {
    app_.add_option(names)->description(help)->type_name(type)->expected(1)->take_all()->each(
        [&values](const std::string& value) { values.push_back(value); });
  }

  void add_sources() {
    policy::ConfigSources& sources = line_.sources;
    repeatable("-c,--config", "KEY=VALUE", "Override a setting", sources.overrides);
    repeatable("--default-config", "KEY=VALUE", "Set a default, which files override",
               sources.defaults);
    repeatable("--writable-root", "PATH", "Let code write beneath PATH", sources.writable_roots);
    app_.add_option("--config-file", sources.file,
                    "Read this YAML, JSON or TOML file, and no other")
        ->type_name("PATH");
    app_.add_flag_callback(
        "--no-config", [&sources] { sources.no_global = sources.no_project = true; },
        "Read neither the global nor the project file");
    app_.add_flag("--no-global-config", sources.no_global, "Do not read the global file");
    app_.add_flag("--no-project-config", sources.no_project, "Do not read the project file");
    app_.add_flag("--require-trust", sources.require_trust,
                  "Let the project file reach beyond the project only after `config trust`");
    app_.add_flag("--no-sandbox", sources.no_sandbox, "Run code with all of your rights");
  }

  // These are the program's own options, because `serve` may be left out.
  void add_serve() {
    command(app_, "serve", "Serve MCP, on stdin and stdout unless --transport says otherwise",
            serve_);
    app_.add_option("--for-gateway", serve_.gateway_version)->group("");
    app_.add_option("--probe-sandbox", serve_.probe_sandbox)->group("");
    choice(app_, "--transport", {"stdio", "sse", "http"},
           [this](std::size_t index) { over_http_ = index > 0; })
        .description("sse and http are the same server")
        ->group(serve_group);
    app_.add_option("--workspace", workspace_,
                    "Start in DIR, or a temporary one, with per-call tools")
        ->type_name("[DIR]")
        ->expected(0, 1)
        ->group(serve_group);
    const auto http = [&](const char* name, auto& value, const char* help) {
      return app_.add_option(name, value, help)->group(http_group);
    };
    http("--host", http_.host, "The address to listen on")
        ->type_name("HOST")
        ->capture_default_str();
    http("--port", http_.port, "0 picks a free one")->type_name("PORT")->capture_default_str();
    auto* tokens = http("--token-file", http_.token_file, "One `NAME TOKEN` or `TOKEN` a line")
                       ->type_name("PATH");
    app_.add_flag("--no-auth", http_.no_auth, "Ask for no token")
        ->group(http_group)
        ->excludes(tokens);
    auto* certificate = http("--tls-cert", http_.tls_certificate, "A certificate chain in PEM");
    auto* key = http("--tls-key", http_.tls_key, "Its private key");
    certificate->type_name("PATH")->needs(key);
    key->type_name("PATH")->needs(certificate);
  }

  void finish_serve() {
    const bool implied = app_.get_subcommands().empty();
    if (implied && app_.count("--workspace") + app_.count("--transport") == 0) {
      throw CLI::RequiredError("A subcommand");
    }
    const bool serving = implied || std::holds_alternative<Serve>(line_.command);
    for (const CLI::Option* option : app_.get_options()) {
      if (option->count() == 0) continue;
      if (option->get_group() == serve_group && !serving) {
        throw CLI::ValidationError(option->get_name(), "is an option of `serve`");
      }
      if (option->get_group() == http_group && !over_http_) {
        throw CLI::ValidationError(option->get_name(), "needs `serve --transport http`");
      }
    }
    if (!serving) return;
    if (over_http_) serve_.http = http_;
    if (implied || app_.count("--workspace") > 0) serve_.workspace = workspace_;
    line_.command = serve_;
  }

  void add_config() {
    CLI::App& config = *app_.add_subcommand("config", "Show, start or trust the settings");
    config.require_subcommand(1);

    CLI::App& resolve = command(config, "resolve", "Print the merged settings", resolve_);
    auto* full = resolve.add_flag("--full", resolve_.full, "Include the built-in values");
    resolve.add_flag("--prune")->description("Leave them out (the default)")->excludes(full);
    choice(resolve, "--format", {"yaml", "json"}, [this](std::size_t index) {
      resolve_.json = index == 1;
    }).description("YAML by default");

    CLI::App& init = command(config, "init", "Write a commented starter file", init_);
    auto* global = init.add_flag("--global", init_.global, "For all projects");
    init.add_option("--directory", init_.directory, "For the project in DIR")
        ->type_name("DIR")
        ->excludes(global);
    init.add_flag("--dry-run", init_.dry_run, "Print the file instead");

    command(config, "trust", "Consent to what the project's file asks for", trust_)
        .add_flag("--yes", trust_.yes, "Do not ask");
    command(config, "reference", "Print every setting, as Markdown", reference_);
    command(config, "schema", "Print a JSON Schema for editors", schema_);
  }

  void add_configure_client() {
    CLI::App& app = command(app_, "configure-client",
                            "Register with a client. Options for `serve` go after --", client_);
    choice(app, "CLIENT", {"claude", "codex"}, [this](std::size_t index) {
      client_.client = static_cast<ConfigureClient::Client>(index);
    }).required();
    app.add_option("--directory", client_.directory, "For the project in DIR, not for the user")
        ->type_name("DIR");
    app.add_option("--url", client_.url, "Register a remote endpoint")->type_name("URL");
    app.add_flag("--no-approve", client_.no_approve, "Let the client ask before each call");
    app.add_flag("--remove", client_.remove, "Undo the registration");
    app.add_flag("--dry-run", client_.dry_run, "Print the changes without making them");
  }

  void add_explain() {
    CLI::App& app = command(app_, "explain", "Say whether the policy allows something", explain_);
    choice(app, "ACTION", {"read", "write", "connect"}, [this](std::size_t index) {
      explain_.action = static_cast<Explain::Action>(index);
    }).required();
    app.add_option("TARGET", explain_.target, "A path or a host")->required();
  }

  void add_export() {
    CLI::App& app = command(app_, "export", "Turn a recorded session into a document", export_);
    app.add_option("ID", export_.id, "The recording, by default the latest");
    choice(app, "--format", {"ipynb", "qmd", "md"}, [this](std::size_t index) {
      export_.format = static_cast<ExportRecording::Format>(index);
    }).description("Jupyter, Quarto or Markdown. By default as FILE ends, or else md");
    app.add_option_function<std::string>(
           "-o,--output", [this](const std::string& file) { export_.file = file; },
           "Write this file, not stdout")
        ->type_name("FILE");
  }

  void add_view() {
    CLI::App& app = command(app_, "view", "Follow the recorded sessions in a browser", view_);
    app.add_option("ID", view_.id, "The recording to show first, by default the latest");
    app.add_option("--port", view_.port, "On 127.0.0.1, by default a free one")->type_name("N");
  }

  static CLI::Option& choice(CLI::App& app, const char* name, const std::vector<std::string>& words,
                             const std::function<void(std::size_t)>& chosen) {
    const auto choose = [words, chosen](const std::string& word) {
      chosen(static_cast<std::size_t>(std::ranges::find(words, word) - words.begin()));
    };
    return *app.add_option_function<std::string>(name, choose)->check(CLI::IsMember(words));
  }

  void place_rest() {
    if (auto* sandbox = std::get_if<RunInSandbox>(&line_.command)) {
      if (rest_.empty()) throw CLI::RequiredError("A command after --");
      sandbox->command = rest_;
    } else if (auto* client = std::get_if<ConfigureClient>(&line_.command)) {
      client->serve_arguments = rest_;
    } else if (!rest_.empty()) {
      throw CLI::ExtrasError(rest_);
    }
  }

  CLI::App app_{"A sandboxed R, Python and SQL workbench for coding agents.", "sandcell"};
  std::vector<std::string> rest_;
  CommandLine line_;
  Serve serve_;
  HttpOptions http_;
  bool over_http_ = false;
  std::string workspace_;
  RunInSandbox sandbox_;
  ResolveConfig resolve_;
  DescribeConfig reference_{DescribeConfig::Form::reference};
  DescribeConfig schema_{DescribeConfig::Form::schema};
  InitConfig init_;
  TrustConfig trust_;
  ConfigureClient client_;
  Doctor doctor_;
  Explain explain_;
  ListRecordings recordings_;
  ExportRecording export_;
  ViewRecordings view_;
};

// What the build and the shells ask for. These are not in the help, and take any words.
std::optional<std::string> describe_usage(const std::vector<std::string>& words) {
  if (words.empty()) return std::nullopt;
  if (words.front() == "__manual") return usage::manual_sections(Parser({}).outline());
  if (words.front() != "__complete") return std::nullopt;
  return usage::completions(Parser({}).outline(), {words.begin() + 1, words.end()});
}

}  // namespace

CommandLine parse_command_line(const std::vector<std::string>& arguments) {
  if (const auto text = describe_usage(arguments)) {
    std::cout << *text;
    return {.command = Finished{0}};
  }
  const auto dashes = std::ranges::find(arguments, "--");
  Parser parser({dashes == arguments.end() ? dashes : dashes + 1, arguments.end()});
  return parser.parse({std::make_reverse_iterator(dashes), arguments.rend()});
}

}  // namespace sandcell::server
