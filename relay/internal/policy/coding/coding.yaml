# The coding preset: what a coding agent may do in its project without asking.
# It guards against an overeager agent. It is no sandbox, since a project's tests
# run whatever the agent wrote.
#
# A call is routine, asks, or always asks (a danger). Every word of a command is
# judged, and the strictest result wins. What is not listed here asks.
#
# NAMES. A key is a list of names, separated by spaces. A name may hold * and ?.
# An exact name wins, then the longest. Quote a key that starts with - or *.
#
# A PROGRAM, under "programs", has these fields, all optional. A subcommand has
# the same, and inherits all but before, sub, when and prints.
#   is:           routine (the default), ask, code, or danger with its reason.
#                 "name: danger it ..." is short for "name: {is: danger it ...}".
#   args:         A role for each operand. The last repeats, or the one with "...",
#                 as in "read... write". The default is read.
#   flags:        A role for each flag. List those that take a value or that matter.
#                 -abc, -ovalue, --flag=value and -- are understood.
#   before:       Flags that count only before the subcommand.
#   other_flags:  The role of flags that are not listed. The default lets them pass,
#                 and judges the value of --flag=value as read.
#   long_flags:   true if -abc is one flag, as for go and find.
#   abbreviates:  true if --for may stand for --force.
#   sub:          Subcommands. One that is not listed asks. The name "*" takes all
#                 others, and leaves the word as the first operand.
#   as:           Go on as another entry, such as "npm run".
#   cwd:          What it does to its working folder: write (the default), read or
#                 none. This matters after a cd out of the project.
#   stdin:        The role of what is piped to it, if it was given nothing to run.
#   prints:       What $(...) or a pipe gets from it: anything (the default), nothing,
#                 word (a number, hash or name), files (under its operands), input
#                 (some of its stdin), args, parent, cwd, or a path such as $PROJECT.
#   when:         Rules. One holds if all of its conditions do:
#                   flag (any of these is given), value (with one of these values),
#                   no_flag, arg (any operand is one of these), no_arg, min_args,
#                   max_args, matches (a regular expression on all the arguments).
#                 It replaces is, args, cwd or prints, or gives the files that are
#                 found a role. For each of these, the first rule that holds wins.
#                 A flag's own ask or danger stands, whatever the rules say.
#   routine, asks, always:
#                 Examples, which a test runs in /home/dev/app. Each program has some.
#
# ROLES say what a word is. Join several with +, as in read+name.
#   These take no value when they are a flag's role:
#     routine, switch     Harmless.
#     ask [reason]        Asks. Allow similar grants the program and its subcommand.
#     opaque [reason]     Asks, and no list or wide grant covers it.
#     danger reason       Always asks. The reason is a clause: "it forces a push".
#     suffix              Takes only an attached or empty value, as sed -i does.
#   These take one word:
#     text, none          Means nothing.
#     read, write         A path. Secrets are dangers, as is writing outside the
#                         project or to a protected path. Reading outside asks.
#     list                A path of which only names or sizes are seen.
#     mention             May be a path. It matters only if it is a secret.
#     delete, delete_tree A file, or a folder with all that it holds.
#     dir                 The folder that the program changes to.
#     pattern             Narrows the names of the files that are found.
#     placeholder         What "each" replaces.
#     url                 An address that is read. This machine and public hosts pass.
#     send                A URL or host that is changed. Only this machine passes.
#     shell               A shell line, which is judged too.
#     code                Inline code. It asks, and can be granted as any code.
#     any kind that is listed under "values", such as name.
#   These take the rest of the words, and so end the flags:
#     run                 A script, and its arguments.
#     command             A command, which is judged too. NAME=value may lead it.
#     line, eval          Words that are joined and run by a new, or this, shell.
#     each                A command that gets its stdin as arguments (xargs).
#     exec                A command up to ; or +, run on the files found (find).

# A pattern covers a path and all under it, in any case of letters. One that starts
# with / or ~ is anchored, and others match at any depth. One with ! is an exception.
paths:
  # The agent may read, write and delete in these, as in the project.
  temp:
    - /tmp /var/tmp /private/tmp /private/var/tmp /dev/shm /var/folders/*/*/T /private/var/folders/*/*/T
    - /var/folders /private/var/folders ~/AppData/Local/Temp
  # The agent's own notes and worktrees, where it may do the same.
  own:
    - ~/.claude/plans ~/.claude/todos ~/.claude/tasks ~/.claude/projects/*/memory ~/.claude/projects/*/*/tool-results
    - ~/.claude/agent-memory ~/.claude/worktrees ~/.claude-worktrees ~/.codex/worktrees ~/.cursor/worktrees
  # Installed software, caches and facts about the machine, which may be read.
  installed:
    - /usr /bin /sbin /lib /lib64 /opt/homebrew /opt/local /opt/hostedtoolcache /nix/store /snap /Applications
    - /Library/Developer /Library/Frameworks /Library/Java /System/Library /home/linuxbrew/.linuxbrew ~/.linuxbrew
    - /etc/os-release /etc/*-release /etc/debian_version /etc/hosts /etc/hostname /etc/resolv.conf /etc/timezone /etc/shells
    - /proc/cpuinfo /proc/meminfo /proc/version /proc/loadavg /proc/uptime /proc/sys /sys/fs/cgroup
    - /dev/zero /dev/random /dev/urandom
    - ~/go/pkg ~/go/bin /go/pkg /go/bin ~/sdk ~/.cargo/registry ~/.cargo/git ~/.cargo/bin ~/.cargo/env ~/.rustup
    - ~/.nvm ~/.npm ~/.bun ~/.deno ~/.volta ~/.fnm ~/.pnpm-store ~/.yarn ~/.pyenv ~/.virtualenvs ~/.rbenv ~/.rvm ~/.gem
    - ~/miniconda3 ~/anaconda3 ~/miniforge3 ~/.m2/repository ~/.gradle/caches ~/.gradle/wrapper ~/.sdkman ~/.asdf
    - ~/.nuget/packages ~/.dotnet ~/.pub-cache ~/.cache ~/Library/Caches ~/Library/pnpm ~/Library/Developer
    - ~/.local/bin ~/.local/lib ~/.local/share/mise ~/.local/share/uv ~/.local/share/pnpm ~/.local/share/virtualenvs
    - ~/.claude/CLAUDE.md ~/.claude/skills ~/.claude/agents ~/.claude/commands ~/.claude/rules ~/.claude/plugins ~/.claude/projects
  # A program in one of these is judged by its name alone.
  programs:
    - /bin /sbin /usr/bin /usr/sbin /usr/local/bin /usr/local/sbin /usr/local/go/bin /usr/lib /opt/homebrew /opt/local/bin
    - /snap/bin /nix/store ~/go/bin ~/.cargo/bin ~/.local/bin ~/.bun/bin ~/.deno/bin ~/.nvm ~/.pyenv ~/.rbenv ~/.asdf
    - ~/.volta ~/.sdkman ~/.dotnet ~/.local/share/mise ~/.linuxbrew
  # Reading or changing one of these always asks.
  secret:
    - .env .env.* .env-* .env_* *.env .envrc .dev.vars .netrc _netrc .npmrc .pypirc .pgpass .my.cnf .htpasswd .git-credentials
    - .ssh .aws .azure .gnupg .kube .password-store .vault-token .vault_pass* .secrets .secrets.* .credentials* .s3cfg .boto
    - id_rsa* id_dsa* id_ecdsa* id_ed25519* *.pem *.key *.p8 *.p12 *.pfx *.ppk *.jks *.keystore *.kdbx *.keychain*
    - secrets secrets.* secret.json secret.y*ml secret.txt *.secret *.secrets *-secrets.* credentials credentials.* *-credentials.* *_credentials.*
    - service-account*.json service_account*.json serviceaccount*.json client_secret*.json *-key.json *_key.json
    - kubeconfig *.kubeconfig *.tfstate *.tfstate.backup *.tfvars *.token token.txt token.json
    - ~/.docker/config.json ~/.config/gh ~/.config/gcloud ~/.config/op ~/.config/sops ~/.config/rclone ~/.config/doctl ~/.config/handoff
    - ~/.fly ~/.oci ~/.terraform.d ~/.terraformrc ~/.m2/settings*.xml ~/.gradle/gradle.properties ~/.cache/huggingface/token
    - ~/.claude.json ~/.codex/auth.json ~/.*_history ~/Library/Keychains ~/.local/share/keyrings
    - ~/.mozilla ~/.config/google-chrome ~/.config/chromium ~/Library/*/Google/Chrome ~/Library/*/Firefox ~/Library/Cookies
    - /etc/shadow /etc/gshadow /etc/sudoers* /etc/ssh /etc/ssl/private /proc/*/environ /run/secrets /var/run/secrets
    - "!*.example !*.sample !*.template !*.tmpl !*.dist !*.example.* !*.sample.* !*.template.* !.env.defaults !.env.schema !example.env !sample.env"
    - "!*.md !*.mdx !*.rst !*.go !*.rs !*.py !*.rb !*.java !*.kt !*.cs !*.c !*.h !*.cpp !*.swift !*.ts !*.tsx !*.js !*.jsx !*.mjs !*.vue"
    - "!process.env !meta.env !import.meta.env"
  # Changing one of these always asks.
  protected:
    - .git .hg .svn .jj .husky .githooks .git-hooks .gitconfig lefthook.y*ml .lefthook*
    - .claude/settings*.json .claude/hooks .mcp.json .codex/config.toml .codex/hooks* .codex/rules .gemini/settings.json
    - .cursor/mcp.json .cursor/hooks* .cursor/cli.json .vscode/mcp.json
    - ~/.bashrc ~/.bash_profile ~/.profile ~/.zshrc ~/.zprofile ~/.zshenv ~/.config
    - "!.git/info/exclude"
  # What a build makes again. Deleting another folder, or many files, always asks.
  disposable:
    - node_modules bower_components vendor .venv* venv* .tox .nox .eggs *.egg-info .bundle Pods .terraform
    - build builds build-* _build cmake-build-* dist dist-* out output target bin obj .build .output DerivedData zig-out
    - .next .nuxt .svelte-kit .astro .angular .turbo .vite .expo .docusaurus .gradle .dart_tool _site storybook-static
    - "*cache *cache_ *cache__ .cache* caches generated gen __generated__ .hypothesis .ipynb_checkpoints"
    - coverage* .coverage* htmlcov .nyc_output cover.* lcov* test-results testresults test-output playwright-report
    - tmp tmp-* tmp_* tmp.* .tmp* temp temp-* temp_* .temp *-tmp *_tmp scratch* logs log .DS_Store
    - "*.log *.tmp *.temp *.bak *.orig *.rej *.swp *~ *.pid *.out *.prof *.pprof *.profraw *.test *.snap.new *.tsbuildinfo *.map"
    - "*.pyc *.pyo *.o *.a *.so *.dylib *.dll *.exe *.class *.jar *.whl *.tgz *.gem *.nupkg"
  # Deleting one of these always asks, even as a single file.
  data:
    - "*.db *.sqlite *.sqlite3 *.duckdb *.rdb *.dump *.sql.gz backup* uploads .claude"
  # Running one of these from outside the project is running a download.
  installers:
    - ~/Downloads *install*.sh install get-*.sh get-*.py setup.sh setup_*.sh bootstrap.sh *-init.sh *.run *.AppImage

# The harmless variables of the environment, and what stands for their values.
# Any other asks, or always asks: see "variable" below.
variables:
  HOME: "~"
  TMPDIR TMP TEMP RUNNER_TEMP: /tmp
  CLAUDE_PROJECT_DIR GITHUB_WORKSPACE: $PROJECT
  VIRTUAL_ENV: $PROJECT/.venv
  CLAUDE_PLUGIN_ROOT CLAUDE_SKILL_DIR: ~/.claude/plugins/plugin
  GOPATH: ~/go
  GOBIN: ~/go/bin
  GOMODCACHE: ~/go/pkg/mod
  GOCACHE XDG_CACHE_HOME: ~/.cache
  XDG_CONFIG_HOME: ~/.config
  CARGO_HOME: ~/.cargo
  NVM_DIR: ~/.nvm
  GOROOT JAVA_HOME ANDROID_HOME DOTNET_ROOT CONDA_PREFIX: /usr/lib/sdk
  PATH: /usr/bin
  SHELL: /bin/sh
  PYTHONPATH NODE_PATH CLASSPATH LD_LIBRARY_PATH PKG_CONFIG_PATH CFLAGS CXXFLAGS LDFLAGS RUSTFLAGS GOFLAGS: word
  USER LOGNAME UID EUID PPID HOSTNAME OSTYPE LANG LC_* TERM TZ COLUMNS LINES EDITOR DISPLAY CI DEBUG PORT *_PORT: word
  RANDOM SECONDS LINENO EPOCHSECONDS EPOCHREALTIME PIPESTATUS pipestatus *_VERSION: word
  GOOS GOARCH CGO_ENABLED NODE_ENV RAILS_ENV RUST_LOG RUST_BACKTRACE CONDA_DEFAULT_ENV: word

# Kinds of value, for use as roles. The first rule whose regular expression matches
# gives the role, and "more: true" goes on to the next. The role gets the first
# group if there is one, and else the whole word. If no rule matches, it is routine.
# In a word, \x01 stands for a harmless piece that is not known, and \x00 for any.
values:
  # The name of a script, task or environment. The evaluator applies it to scripts.
  name:
    - {matches: '\s|(?:^|/)(?:target|build|bin|obj|node_modules)/(?:.*/)?[Rr]elease/|(?:^|/)(?:tests?|spec|__tests__)/|(?:^|/)test_|[._](?:test|spec)\.\w+$|\.(?:md|txt|rst)$', is: routine}
    - matches: '(?:^|[^a-zA-Z])(?i:(?:re|un|pre|post)?(?:deploy|publish)|release|prod|production|ship|promote|rollout)(?:$|[^a-z])|[a-z](?:Deploy|Publish|Release|Prod|Production)(?:$|[^a-z])'
      is: danger a name in it says deploy, publish, release or production
    - matches: '(?i)(?:^|[^a-z])(?:destroy|wipe|nuke|purge|truncate|(?:db|database|data|schema|migrate)[-_:.]?(?:drop|reset|fresh)|(?:drop|reset)[-_:.]?(?:db|database|data|tables?|all))(?:$|[^a-z])'
      is: danger a name in it says that data is destroyed
  # An argument of one of the project's scripts.
  argument:
    - {matches: '^(?:https?|postgres(?:ql)?|mysql|mongodb(?:\+srv)?|rediss?)://', is: url+name}
    - {matches: '^/(?:api|v\d|health\w*)(?:/|$)|\s', is: routine}
    - {matches: '[./].*[./]|\.\w+$', is: read}
    - {is: read+name}
  # The name of a variable that is taken from the environment.
  variable:
    - matches: '(?i)secret|token|passw|passphrase|credential|private|api_?key|cookie|webhook|(?:^|_)(?:key|pass|pwd|pat|auth|dsn)(?:_|$)|(?:database|db|redis|mongo\w*|postgres\w*|amqp)_ur[il]|connection_?string'
      is: danger it uses a variable that holds a secret
    - {is: name, more: true}
    - {is: opaque it uses a variable whose value is not known}
  # NAME=value.
  assignment:
    - matches: '^(?:LD_PRELOAD|LD_AUDIT|DYLD_INSERT_LIBRARIES|BASH_ENV|ENV|ZDOTDIR|PROMPT_COMMAND|PS4|SHELLOPTS|GLOBIGNORE|HOME|GIT_CONFIG\w*|GIT_EXEC_PATH|GIT_TEMPLATE_DIR|RIPGREP_CONFIG_PATH|TAR_OPTIONS|LESSOPEN|(?i:https?_proxy|all_proxy|npm_config_registry)|PIP_(?:EXTRA_)?INDEX_URL)=(?:[/~.]|.*[/. \x00\x02])'
      is: environment
      more: true
    - {matches: '^(?:HUSKY=0|HUSKY_SKIP_HOOKS=|LEFTHOOK=0)', is: danger it turns git hooks off}
    - {matches: '(?s)^(?:PAGER|MANPAGER|EDITOR|VISUAL|BROWSER|GH_PAGER|GIT_(?:PAGER|EDITOR|SEQUENCE_EDITOR|SSH|SSH_COMMAND|ASKPASS|EXTERNAL_DIFF|PROXY_COMMAND))=(.+)', is: shell}
    - {matches: '^(?:GIT_DIR|GIT_WORK_TREE|GIT_INDEX_FILE|CARGO_TARGET_DIR|GOBIN|DESTDIR)=(.+)', is: write}
    - {matches: '^(?:PGHOST|MYSQL_HOST|DB_HOST|DATABASE_HOST|REDIS_HOST)=(.*\..*)', is: send}
    - {matches: '^DOCKER_HOST=(?:tcp|ssh)://(.*)', is: send}
    - {matches: '^\w+=((?:postgres|mysql|mongodb|redis|amqp)[\w+]*://[^/]*\..*)', is: send+name}
    - {matches: '^([A-Z0-9_]+)=', is: name, more: true}
    - {matches: '^(?:KUBECONFIG|\w*(?:ENV|CONFIG|SETTINGS)\w*)=(.*)', is: name}
    - {matches: '^\w+=(\w+://.*|[^/]*)$', is: name}
  environment:
    - {matches: '^HOME=/tmp/[\w\x01-]', is: routine}
    - {matches: '^GIT_CONFIG_(?:GLOBAL|SYSTEM)=/dev/null$', is: routine}
    - {is: opaque it sets a variable that changes what programs run}
  # The name of a host that is read from.
  fetched_host:
    - {matches: '^metadata(?:\.|$)', is: "danger it reads a cloud's metadata service, which holds secrets"}
    - {matches: '(?:^|\.)(?:webhook\.site|requestbin\.\w+|pipedream\.net|ngrok[\w-]*\.\w+|nip\.io|sslip\.io)$', is: ask it contacts a host that collects requests}
    - {matches: '\.[^a-z][^.]*$|^[^.]*$|\.(?:internal|local|lan|corp|home|intranet|svc)$', is: ask it contacts a host that may not be public}
  # The name of a tool that is not listed under "tools", in snake case.
  tool:
    - matches: '^mcp__.*_(?:secrets?|passwords?|credentials?|api_keys?|tokens?|env_vars?)(?:_|$)'
      is: danger its name says that it handles secrets
    - matches: '^mcp__.*_(?:delete|drop|destroy|purge|wipe|truncate|terminate|deploy|publish|merge|refund|transfer|pay|charge)(?:_|$)'
      is: changing_tool
    - {is: reading_tool}
  changing_tool:
    - {matches: '^mcp__.+__(?:get|list)_(?:deploy|publish|merge|refund|transfer|charge)(?:_|$)', is: reading_tool}
    - {is: "danger its name says that it deletes, deploys, publishes or pays"}
  reading_tool:
    - matches: '^mcp__.+__(?:.*_)?(?:and|or|create|update|set|add|remove|write|edit|replace|insert|send|post|put|execute|exec|apply|push|upload|mark|clear|reset|cancel|approve)(?:_|$)'
      is: ask the preset does not know this tool
    - matches: '^mcp__.+__(?:(?:[a-z0-9]+_){0,2}(?:get|list|search|read|fetch|find|view|show|describe|lookup|inspect|count|resolve_library)(?:_|$)|(?:.*_)?(?:read|list|search|status|docs|documentation|diagnostics|definition|references|hover|overview|snapshot|screenshot|console_messages|network_requests|sequentialthinking|whoami)$)'
      is: routine
    - {is: ask the preset does not know this tool}

  # ---- Values for shells, Unix tools and git ----

  # ---- Values for languages, package managers, make and task runners ----
  # A word given to make or a task runner: a variable's value, or the name of a task.
  task:
    - {matches: '^[A-Za-z_][A-Za-z0-9_]*=', is: assignment}
    - {matches: '^(un)?install$', is: ask it may install outside the project}
    - {is: name}
  # A package to install. One that is named may not be among the project's dependencies.
  package:
    - {matches: '^[./~]|^[\w./*-]+\.(txt|in|toml|whl|tgz)$', is: read}
    - {is: ask it installs a package that the project may not declare}
  # A script that may be given as an address.
  local_script:
    - {matches: '://', is: danger it runs a download}
    - {matches: '^(npm|jsr):', is: ask it downloads a program and runs it}
  # What go run is given.
  go_package:
    - {matches: '@', is: ask it downloads a program and runs it, more: true}
    - {is: name}
  # A goal or task of Maven, Gradle or sbt, where "release" is also a build variant.
  goal:
    - {matches: '(?i)(^|:)(assemble|bundle|compile|test|lint|merge|process|generate)[a-z]*release(unittest|kotlin|javawithjavac|resources)?$', is: routine}
    - {matches: '(?i)upload|push|jib(:build)?$|flyway:?clean|liquibase:?(drop|rollback)', is: danger it publishes or drops data}
    - {matches: '^exec:|^(flyway|liquibase)', is: ask, more: true}
    - {is: name}
  # A task of Rails, Django, Laravel, Mix or rake.
  app_task:
    - {matches: '^(db[:.](drop|reset|purge|wipe|truncate_all|rollback|schema:load|structure:load|seed:replant|migrate:(reset|down|redo))(:.*)?|migrate:(fresh|reset|refresh|rollback)|ecto\.(drop|reset|rollback)|flush|reset_db|zero)$', is: danger it drops data}
    - {matches: '^(credentials|secrets|encrypted):', is: danger it touches secrets}
    - {matches: '^(runner|r|console|c|dbconsole|db|shell|shell_plus|dbshell|tinker|destroy|d|eval)$', is: ask}
    - {matches: '^(archive|escript)\.install$', is: danger it installs outside the project}
    - {is: task}

  # ---- Values for gh, docker, cloud, databases, remote and system tools, curl and wget ----

# Tools other than the shell, with a role for each field that matters. A field
# that ends in ? may be left out.
tools:
  Read: {file_path: read}
  NotebookRead: {notebook_path: read}
  Edit MultiEdit Write: {file_path: write}
  NotebookEdit: {notebook_path: write}
  Grep: {"path?": read, "glob?": mention}
  Glob: {"path?": list, "pattern?": list}
  LS: {"path?": list}
  LSP: {"filePath?": read}
  WebFetch: {url: url}
  WebSearch ToolSearch Skill SlashCommand Task Agent SendMessage TeamCreate TeamDelete StructuredOutput Sleep: {}
  TodoWrite TodoRead TaskCreate TaskUpdate TaskGet TaskList TaskOutput TaskStop BashOutput AgentOutput KillShell KillBash: {}
  EnterPlanMode EnterWorktree ScheduleWakeup CronList ListMcpResourcesTool ReadMcpResourceTool: {}
  mcp__handoff__* mcp__plugin_handoff_handoff__*: {}
  # Any other MCP tool is judged by its name too: see "tool" above.
  mcp__*: {"path?": mention, "paths?": mention, "file_path?": mention, "relative_path?": mention, "url?": url}

programs:
  # ---- Shells and wrappers ----
  sh bash zsh dash ksh ash:
    args: run
    stdin: shell
    cwd: none
    flags: {"-o -O": text, "--rcfile --init-file": opaque}
    when:
      - {flag: -c, args: shell text}
      - {flag: -s, args: text}
      - {flag: -n, args: read}
    routine: [bash scripts/check.sh, "bash -lc 'echo hi'", bash -n scripts/deploy.sh]
    asks: [bash ~/other/run.sh, cat steps.txt | bash]
    always: [bash scripts/deploy.sh, "sh -c 'echo x > /etc/hosts'"]
  echo:
    {args: text, other_flags: text, cwd: none, prints: args, routine: [echo .env], always: [echo $GITHUB_TOKEN]}

  # ---- Unix tools ----

  # ---- git ----

  # ---- Languages, package managers, make and task runners ----
  # Go.
  go:
    long_flags: true
    flags:
      -C: dir
      -o -coverprofile -cpuprofile -memprofile -blockprofile -mutexprofile -trace -outputdir -pkgdir -modfile: write
      -exec -toolexec -vettool: line
      -run -skip -bench -fuzz -list -tags -ldflags -gcflags -f -timeout -count -p -coverpkg -replace -require: text
    when: [{flag: -ldflags, value: "*-extld*", is: ask it names a linker to run}]
    sub:
      build test vet fmt fix generate mod work: routine
      version doc list help: {cwd: none, args: text}
      env:
        cwd: none
        args: text
        flags: {-w -u: danger it changes Go's settings for every project}
        when:
          - {arg: GOMODCACHE, max_args: 1, prints: ~/go/pkg/mod}
          - {arg: GOPATH, max_args: 1, prints: ~/go}
          - {arg: GOBIN, max_args: 1, prints: ~/go/bin}
          - {arg: GOROOT, max_args: 1, prints: /usr/local/go}
          - {arg: GOOS GOARCH GOVERSION, max_args: 1, prints: word}
      run: {args: go_package+mention argument..., other_flags: argument, flags: {-prod --prod --production: danger it is aimed at production}}
      install: {is: ask it installs a program outside the project, when: [{arg: "*@*", is: danger it installs a program outside the project}]}
      get: {args: package}
      clean: {flags: {-modcache -i: ask it removes what other projects share}}
      tool:
        args: command
        sub:
          cover pprof trace nm objdump compile vet covdata dist test2json: {args: read}
          "*": routine
    routine: [go test ./... -run TestDeploy -count=1, go build -o /tmp/app ./cmd/app, go run ./cmd/gen -v, go tool cover -func=c.out, "go -C $(go env GOMODCACHE) list"]
    asks: [go install ./cmd/app, go run example.com/tool@latest, go clean -modcache]
    always: [go build -o /usr/local/bin/app ., go env -w GOPROXY=off, go run ./cmd/deploy, go test -exec 'npm publish' ./...]
  gofmt goimports gofumpt golines gci:
    args: read
    long_flags: true
    flags: {-r -local: text}
    when: [{flag: -w, args: write}, {arg: write, args: write}]
    routine: [gofmt -l ., goimports -w internal]
    always: [gofmt -w /usr/local/go/src]
  golangci-lint staticcheck govulncheck gosec revive errcheck deadcode gocyclo gopls benchstat ginkgo mockgen mockery stringer wire templ swag oapi-codegen controller-gen protoc air:
    long_flags: true
    flags: {-o -out -output --output -destination --*_out: write}
    routine: [golangci-lint run --timeout 5m ./..., mockgen -source a.go -destination mocks/a.go]
    always: [mockgen -destination /etc/a.go]
  gotestsum:
    flags: {--junitfile --jsonfile: write, --post-run-command: line, --raw-command: ask}
    routine: [gotestsum -- ./...]
    asks: [gotestsum --raw-command -- x]
  buf sqlc:
    flags: {-o --output: write}
    sub:
      lint generate format build breaking dep mod compile vet diff version ls-files: routine
      push: danger it publishes
    routine: [buf lint, sqlc generate]
    always: [buf push]
  goreleaser:
    is: danger it publishes a release
    when: [{flag: --snapshot, is: routine}, {arg: check build healthcheck, no_arg: release, is: routine}]
    routine: [goreleaser check, goreleaser release --snapshot --clean]
    always: [goreleaser release]

  # JavaScript and TypeScript.
  node nodejs tsx ts-node vite-node:
    args: run
    stdin: code
    flags:
      -e --eval -p --print: code
      -r --require --import --loader --experimental-loader --env-file --tsconfig --project: read
      --test-reporter-destination: write
      --test-name-pattern --test-reporter --input-type: text
      --run: name
    when: [{flag: --test --check -c, args: read}, {matches: 'data:', is: ask it runs inline code}]
    routine: [node dist/cli.js parse a.json, node --test test/release.test.js, tsx scripts/check.ts, node -v]
    asks: [node -e 'console.log(1)']
    always: [node scripts/deploy.js]
  npm:
    flags:
      --prefix -C: dir
      -w --workspace --loglevel --tag --omit --location: text
      --pack-destination --cache: write
      --registry --script-shell --userconfig --node-options: text+ask it changes where code comes from
    sub:
      update up upgrade uninstall remove rm un dedupe prune rebuild:
        args: text
        when: [{flag: -g --global --location, is: danger it changes what is installed for every project}]
      install i add ci clean-install:
        args: package
        when: [{flag: -g --global --location, is: danger it changes what is installed for every project}]
      run run-script: {args: name argument..., other_flags: argument}
      test t start: {args: argument}
      ls list ll why explain outdated view info show search audit fund doctor help root prefix bin query ping whoami licenses: {args: text, cwd: none}
      pack: routine
      init create: {when: [{min_args: 1, is: ask it downloads a program and runs it}]}
      pkg: {args: text, sub: {get: routine}}
      exec x dlx: {as: npx}
      version: {when: [{min_args: 1, is: ask it changes the package's version}]}
      config c get set:
        is: ask
        when:
          - {matches: '(?i)auth|token|password', is: danger it touches secrets}
          - {arg: set delete edit, is: danger it changes settings for every project}
          - {arg: get, is: routine}
      cache store: {sub: {verify ls path status dir: routine}}
      link unlink: ask it changes what is installed for every project
      publish unpublish deprecate dist-tag owner access team org:
        is: danger it publishes or changes a package in a registry
        when: [{no_flag: --no-dry-run, matches: '--dry-run( -|$)', is: ask}]
      login logout adduser token: danger it touches secrets
    routine: [npm ci, npm install, npm -w api run build, npm test -- --grep cart, npm ls -g, npm view react version]
    asks: [npm install -D vitest, "npm install https://example.com/a.tgz", npm link, npm version patch]
    always: [npm publish, npm i -g typescript, npm -g install typescript, npm run deploy, npm config set registry x, npm --prefix /opt/app install]
  pnpm yarn bun:
    flags:
      --prefix -C --dir --cwd: dir
      --filter -F --loglevel --reporter --target -t --test-name-pattern --timeout: text
      --outdir --outfile --pack-destination: write
      --registry: text+ask it changes where code comes from
    before: {-e --eval -p --print: code}
    sub:
      install i add ci: {as: npm install}
      update up upgrade uninstall remove rm dedupe prune rebuild: {as: npm update}
      ls list why outdated view info audit licenses root bin: {as: npm ls}
      exec x dlx: {as: npx}
      run: {args: run, sub: {prisma: {as: prisma}, "*": routine}}
      test: {args: argument}
      create: {as: npm create}
      version: {as: npm version}
      config: {as: npm config}
      cache store pm: {as: npm cache}
      link unlink: {as: npm link}
      publish unpublish npm: {as: npm publish}
      login logout: {as: npm login}
      global: danger it changes what is installed for every project
      workspace: {args: text name argument...}
      vitest jest tsc: {as: vitest}
      eslint prettier biome: {as: eslint}
      prisma: {as: prisma}
      turbo nx lerna: {as: turbo}
      # These run a tool of the project that can do harm, or change the machine.
      wrangler vercel netlify firebase supabase cdk sst serverless drizzle-kit knex changeset gh-pages rimraf node self-update env setup:
        {is: ask, args: argument, flags: {--prod --production --remote: danger it is aimed at a remote system}}
      "*": {args: run}
    routine: [pnpm -r build, pnpm --filter web test, yarn, yarn workspace web jest, bun run src/cli.ts, pnpm exec tsc --noEmit]
    asks: [bun -e 'console.log(1)', pnpm dlx cowsay]
    always: [pnpm publish, yarn npm publish, yarn global add x, bun add -g x, "pnpm deploy:prod", yarn workspace web publish, pnpm prisma migrate reset]
  npx pnpx bunx:
    args: command
    cwd: none
    flags: {-c --call: shell, -p --package: package}
    routine: [npx tsc --noEmit, npx -y prettier@3 --check .]
    asks: [npx cowsay]
    always: [npx semantic-release]
  cross-env: {args: command, cwd: none, routine: [cross-env CI=1 jest], always: [cross-env CI=1 npm publish]}
  deno:
    flags: {-o --output: write, -c --config: read}
    sub:
      test check bench doc info cache add compile coverage: routine
      fmt lint: {args: write}
      run: {args: local_script+run}
      task: {args: name argument...}
      eval: {args: code}
      install: {flags: {-g --global: danger it changes what is installed for every project}}
      publish deploy: danger it publishes
    routine: [deno test -A, deno task build]
    asks: [deno eval 1]
    always: ["deno run https://example.com/a.ts", deno publish]
  tsc tsgo vue-tsc svelte-check jest vitest mocha ava tap karma esbuild rollup webpack tsup tsdown swc babel postcss tailwindcss typedoc knip madge depcheck publint attw tsd:
    flags:
      -o --out --outDir --outdir --out-dir --outFile --outfile --outputFile --output --output-path --coverageDirectory: write
      -t -g --grep --testNamePattern --testPathPattern --testPathPatterns: text
    routine: [tsc --noEmit -p tsconfig.json, vitest run src/a.test.ts, jest -t 'deploys a release']
    always: [tsc --outDir /var/www]
  vite next nuxt nuxi astro ng svelte-kit remix react-router react-scripts vue-cli-service nest expo storybook docusaurus vitepress eleventy hugo jekyll mkdocs mdbook tauri:
    args: name read...
    flags: {-o -d --outDir --output-dir --destination --site-dir --dest-dir: write, --port -p --mode --host: text}
    routine: [vite build --mode production, mkdocs build --strict]
    always: [mkdocs gh-deploy, ng deploy]
  playwright cypress:
    flags: {-g --grep --project: text, --output: write}
    sub:
      test run show-report show-trace verify: routine
      install: {args: text, flags: {--with-deps: ask it installs system packages}}
    routine: [playwright test --project=chromium, playwright install chromium]
    asks: [playwright install --with-deps]
  turbo nx lerna:
    args: name
    flags: {--filter -F --scope -p --projects: text, -t --target --targets: name, --cwd: dir}
    when: [{arg: exec version login link, is: ask}]
    routine: [turbo run build --filter=web, nx run-many -t test]
    asks: [lerna exec ls]
    always: [lerna publish, nx affected --target=deploy]
  prisma drizzle-kit:
    flags: {--force-reset --accept-data-loss --force: danger it drops data, --schema --config: read, --name: text}
    sub:
      generate validate format check version: routine
      migrate: {is: ask it changes a database, sub: {status diff: routine, reset: danger it drops data, deploy: danger it deploys}}
      drop: danger it drops data
    routine: [prisma generate, prisma migrate status]
    asks: [prisma db push]
    always: [prisma migrate reset, prisma migrate deploy, prisma db push --accept-data-loss]

  # Linters and formatters, which may rewrite the files that they are given.
  eslint prettier biome oxlint oxfmt stylelint dprint standard xo ruff black isort autopep8 autoflake yapf pyupgrade rustfmt rubocop standardrb clang-format clang-tidy shfmt stylua taplo ktlint swiftlint swiftformat php-cs-fixer phpcbf pint markdownlint markdownlint-cli2 mdformat sqlfluff codespell typos nixfmt buildifier:
    args: write
    flags: {-o --output-file: write, --config --ignore-path --ignore-pattern --exclude --select --ignore --rule: mention}
    routine: [eslint src --fix, prettier --write ., ruff check --select I .]
    always: [prettier --write ~/notes, black /usr/lib/python3]
  mypy pyright basedpyright ty pyrefly flake8 pylint pycodestyle pyflakes bandit vulture pip-audit deptry shellcheck yamllint actionlint hadolint tflint vale cspell commitlint phpstan psalm phpcs brakeman luacheck cppcheck cloc tokei scc:
    flags: {-o --output --output-file --junit-xml --cache-dir: write}
    routine: [mypy src, shellcheck scripts/deploy.sh]
    always: [pylint --output /etc/motd src]
  pre-commit prek lefthook:
    sub:
      run validate validate-config autoupdate version: routine
      install uninstall: danger it changes git's hooks
    routine: [pre-commit run --all-files]
    always: [pre-commit install]

  # Python.
  python python2 python3 python3.* pypy3 py:
    args: run
    stdin: code
    flags: {-c: code, -m: command, -W -X: text}
    when: [{matches: '^(\S*/)?manage\.py ', args: read app_task+argument...}, {matches: '^setup\.py .*(upload|register|install)', is: danger it publishes or installs a package}]
    routine: [python3 -m pytest -q, python scripts/gen.py, python manage.py test, python3 -m venv .venv]
    asks: [python3 -c 'print(1)', python manage.py shell]
    always: [python scripts/deploy.py, python -m twine upload dist/a.whl, python manage.py flush, python setup.py sdist upload]
  # These are modules, for python -m.
  unittest doctest py_compile compileall json.tool build:
    flags: {-k -p: text, -o --outdir: write}
    routine: [python -m unittest discover -s tests, python -m json.tool a.json]
    always: [python -m json.tool ~/.aws/credentials]
  venv virtualenv: {args: write, flags: {-p --python: text}, routine: [virtualenv .venv], always: [python -m venv /opt/env]}
  "*.cli *.main": {args: argument, routine: [python -m app.cli list], always: [python -m app.cli deploy]}
  pytest py.test behave:
    flags:
      -k -m -p -n -W -o --tb --cov: text
      --junitxml --junit-xml --html --log-file: write
      --basetemp: delete_tree
      --pastebin: danger it sends the output to a public site
    routine: [pytest -x -k 'not release' tests/test_deploy.py]
    always: [pytest --basetemp ~/work]
  coverage:
    flags: {-o -d --data-file: write}
    sub:
      run: {args: run, flags: {-m: command, --source --include --omit: text}}
      report html xml json lcov combine erase: routine
    routine: [coverage run -m pytest, coverage report -m]
    always: [coverage run deploy.py]
  tox nox: {args: argument, flags: {-e -s --session: name}, when: [{arg: exec e, is: ask}], routine: [tox -e py312], always: [nox -s release]}
  pip pip3 pip3.*:
    flags:
      -r --requirement -c --constraint: package
      -e --editable: package
      -t --target --prefix --root -d --dest -w -o --output-file: write
      -i --index-url --extra-index-url -f --find-links: text+ask it changes where code comes from
      --user --system --break-system-packages: danger it changes what is installed for every project
    sub:
      install sync compile wheel download: {args: package}
      uninstall: ask it may remove what other projects use
      list show freeze check index tree inspect help: {args: text, cwd: none, flags: {-f --user --system: switch}}
    routine: [pip install -r requirements.txt, "pip install -e '.[dev]'", pip show numpy]
    asks: ["pip install git+https://example.com/a.git", pip uninstall -y numpy]
    always: [pip install --break-system-packages x, pip install --user x]
  uv:
    flags:
      --directory --project: dir
      -p --python --extra --group --package --only-group: text
      --with --from: package
      --env-file: read
      -o --out-dir --output-file: write
      --index --index-url --default-index: text+ask it changes where code comes from
    sub:
      sync lock tree export build version help format: routine
      add: {args: package}
      remove: {args: text}
      venv init: {args: write}
      pip: {as: pip}
      run:
        args: command
        when: [{matches: '^(--(with|extra|group|python|project|directory|package) \S+ |-\S+ )*\S+\.py( |$)', args: local_script+run}]
      python: {sub: {list find dir pin: routine}}
      tool: {sub: {run: {args: command}, list dir: routine, install upgrade uninstall: danger it installs a program outside the project}}
      publish: danger it publishes
      auth: danger it touches secrets
    routine: [uv sync --all-extras, uv run pytest -q, uv run --extra dev scripts/gen.py, uv pip install -e .]
    asks: [uv run python -c 'print(1)', uv add httpx]
    always: [uv tool install ruff, uv publish, uv run deploy.py, uv pip install --system x]
  uvx: {args: command, cwd: none, flags: {--from --with: package, -p --python: text}, routine: [uvx ruff check .], asks: [uvx cowsay]}
  pipx:
    sub:
      run: {as: uvx}
      list: routine
      install upgrade uninstall inject: danger it installs a program outside the project
    routine: [pipx run ruff check]
    always: [pipx install black]
  poetry pdm pipenv hatch rye pixi flit maturin:
    flags: {-C --directory: dir, -G --group -E --extras --with -e: text, -g --global: danger it changes what is installed for every project}
    sub:
      install add: {args: package}
      sync lock update remove: {args: text}
      build check show list graph export test fmt develop version info: routine
      env: {sub: {info list show: routine}}
      run: {args: command}
      publish upload: danger it publishes
    routine: [poetry install, poetry run pytest]
    always: [poetry publish --build]
  twine: {sub: {check: routine, upload register: danger it publishes}, routine: [twine check dist/a.whl], always: [twine upload dist/a.whl]}
  alembic:
    flags: {-c: read, -m: text}
    sub: {current history heads check show revision: routine, downgrade: danger it drops data}
    routine: [alembic heads]
    asks: [alembic upgrade head]
    always: [alembic downgrade base]
  uvicorn sphinx-build: {args: write, routine: ["uvicorn app.main:app --port 8000"], always: [sphinx-build docs /var/www]}

  # Rust.
  cargo:
    flags:
      -C: dir
      --manifest-path --target-dir --out-dir --output-path: write
      -p --package -F --features --target --profile -j --test --bench -E -Z --message-format --color: text
      --config --git: text+ask it changes what code is run
    sub:
      build b check c clippy fmt fix doc tree metadata remove update fetch vendor clean generate-lockfile package expand audit deny machete udeps outdated llvm-cov tarpaulin insta hack semver-checks version search info: routine
      test t bench nextest miri fuzz mutants: {args: mention}
      add: {args: package}
      new init: {args: write}
      run r: {args: argument, other_flags: argument, flags: {--bin --example: name}}
      xtask make: {args: name argument...}
      install uninstall binstall: danger it installs a program outside the project
      publish yank owner release: {is: danger it publishes, when: [{flag: --dry-run, is: ask}]}
      login logout: danger it touches secrets
      +*: {as: cargo}
    routine: [cargo test --workspace -- --nocapture, cargo build --release, cargo +nightly fmt, cargo run --bin tok -- a.txt]
    asks: [cargo add serde]
    always: [cargo install ripgrep, cargo publish, cargo +stable publish, cargo run --bin deploy, cargo build --target-dir /opt/out]
  rustup:
    cwd: none
    sub:
      show which check: {args: text}
      toolchain target component: {sub: {list: routine}}
      run: {args: text command}
    routine: [rustup show, rustup target list]
    asks: [rustup update]

  # Compilers and build systems.
  rustc gcc g++ cc c++ clang clang++ javac kotlinc swiftc wasm-pack:
    long_flags: true
    flags: {-o -d --out-dir: write, -wrapper -fplugin: text+ask it runs another program, -D* -W* -std -l* -I* -L*: switch, -o?*: ask}
    routine: [gcc -Wall -o /tmp/t t.c, rustc --version]
    always: [gcc -o /usr/bin/t t.c]
  cmake:
    flags: {-B --build: write, -S: read, -D -G -j --config --preset: text, -t --target: task, -E -P: ask, --install: danger it installs outside the project}
    routine: [cmake -S . -B build -DCMAKE_BUILD_TYPE=Release, cmake --build build -j4]
    asks: [cmake -E rm a]
    always: [cmake --install build]
  ctest: {flags: {-R -E -C: text, --test-dir: dir, -S -D: text+ask}, routine: [ctest --test-dir build], asks: [ctest -D Nightly]}
  bazel bazelisk buck2 meson zig swift dart flutter cabal stack dune gleam:
    flags: {-C: dir, -o --output -p --prefix: write, --filter -c --config: text}
    sub:
      test query cquery info version analyze doctor coverage setup compile check clean: {args: mention}
      build: {args: mention, when: [{matches: 'deploy|publish', is: danger it deploys}]}
      fmt format fix: {args: write}
      run: {args: name argument...}
      pub package: {sub: {get upgrade outdated deps resolve describe update: routine, run: {args: name argument...}, publish: danger it publishes}}
      publish upload: danger it publishes
    routine: [bazel test //..., zig build test, flutter pub get]
    always: ["bazel run //ops:deploy", dart pub publish]
  xcodebuild:
    long_flags: true
    args: task
    flags: {-scheme -destination -configuration -sdk -target: text, -project -workspace: read, -derivedDataPath -resultBundlePath -archivePath: write, -exportArchive: ask}
    routine: [xcodebuild -scheme App -configuration Release test]
    asks: [xcodebuild -exportArchive]

  # Java.
  java:
    long_flags: true
    args: run
    flags: {-jar: run, -cp -classpath --class-path: text}
    routine: [java -version, java -jar target/app.jar --help]
    always: [java -jar deploy.jar]
  mvn mvnw mvnd:
    long_flags: true
    args: goal
    flags: {-f --file -l: write, -s --settings: read, -pl --projects -T -rf: text, -P: name, -D*: switch}
    when: [{matches: '(?i)(^| )-P\S*(prod|release|deploy)', is: danger its profile says release or production}]
    routine: [mvn -q clean install -DskipTests, ./mvnw test -Dtest=DeployTest -pl core]
    always: [mvn deploy, "mvn release:perform", mvn verify -Pproduction]
  gradle gradlew sbt lein:
    args: goal
    flags: {-p --project-dir: dir, --tests -x --console --configuration -D: text, -P: assignment, -I --init-script: read, --scan: ask it publishes a build scan}
    routine: ["./gradlew test --tests '*ReleaseTest'", "./gradlew :app:assembleRelease"]
    always: [./gradlew publish, ./gradlew jib]

  # Ruby, PHP and Elixir.
  ruby:
    args: run
    stdin: code
    flags: {-e: code, -I -r: read, -C: dir, -S: command, -i: suffix+ask}
    routine: [ruby -Itest test/a_test.rb]
    asks: [ruby -e 'puts 1']
  bundle bundler:
    sub:
      install update remove check list show info outdated lock audit platform version: {flags: {--system: danger it changes what is installed for every project, --path: write}}
      exec: {args: command}
    routine: [bundle install, bundle exec rspec]
    always: [bundle exec rake release]
  gem:
    sub:
      list info search which contents build: routine
      install uninstall update: danger it changes what is installed for every project
      push yank owner: danger it publishes
    routine: [gem list]
    always: [gem push a.gem, gem install rails]
  rspec cucumber phpunit pest bats busted:
    flags: {-o --out --log-junit: write, -e --example --filter -t --tag: text}
    routine: ["rspec spec/a_spec.rb:4", vendor/bin/phpunit --filter Release]
    always: [rspec --out /etc/motd]
  rails rake mix django-admin artisan:
    args: app_task
    flags: {-e --environment --env --settings: name, -C: dir, -n -g: text, -E --execute --execute-print --execute-continue --eval: code}
    when: [{matches: '^(test|routes|format|generate|g) ', args: mention}]
    routine: [bin/rails test test/release_test.rb, "rails db:migrate", mix test]
    asks: [rails runner 'puts 1']
    always: ["rails db:drop", mix hex.publish, "rails db:migrate -e production"]
  php:
    args: run
    stdin: code
    flags: {-r -R -B -E: code, -d: text}
    when: [{matches: '^artisan ', args: read app_task...}]
    routine: [php artisan test, php -l a.php]
    always: ["php artisan migrate:fresh"]
  composer:
    flags: {-d --working-dir: dir}
    sub:
      install update remove validate show outdated audit dump-autoload test lint: routine
      run run-script: {args: name argument...}
      global: danger it changes what is installed for every project
    routine: [composer install]
    always: [composer global require a/b]

  # .NET.
  dotnet:
    long_flags: true
    flags: {-o --output --results-directory: write, -c --configuration --filter --logger -l -f --framework -v: text, -g --global: danger it changes what is installed for every project}
    when: [{max_args: 0, is: routine}]
    sub:
      build msbuild: {when: [{matches: '(?i)deploy|publish', is: danger it deploys}]}
      test restore clean format pack list remove sln new csharpier: routine
      add: {when: [{arg: package, is: ask it installs a package that the project may not declare}]}
      run watch: {args: argument, flags: {--project: name+read, --launch-profile --environment: name}}
      publish: danger it publishes
      tool: {sub: {restore list: routine}}
      nuget: {sub: {list: routine, push delete: danger it publishes}}
      ef: {sub: {migrations: {sub: {add list script: routine}}, database: {sub: {drop: danger it drops data}}}}
      user-secrets: danger it touches secrets
    routine: [dotnet build -c Release, dotnet test --filter Deploy, dotnet run --project src/App]
    asks: [dotnet ef database update]
    always: [dotnet nuget push a.nupkg, dotnet tool install -g x, dotnet ef database drop]

  # Task runners and version managers.
  make gmake ninja:
    args: task
    flags: {-C --directory: dir, -f --file --makefile: name+read, --eval -E: code}
    when: [{flag: -f --file --makefile, value: "- /dev/stdin", is: ask it runs inline code}]
    routine: [make -j4 lint test, make -C docs html, make test PKG=./api]
    asks: [make install]
    always: [make deploy, make migrate ENV=production, make -C /opt/app]
  just task mage poe invoke moon:
    args: task
    other_flags: argument
    flags: {--prod --production: danger it is aimed at production, -d --dir --working-directory: dir, -f --justfile --taskfile: name+read, -c --command: command, -g --global --global-justfile --shell: ask, --show -s: text}
    routine: [just check, "task test:unit", just --list]
    always: [just release, "task deploy:staging"]
  mise rtx:
    flags: {-C --cd: dir, -E --env: name, -j --jobs: text}
    sub:
      run r watch: {args: task}
      exec x:
        args: command
        flags: {-c --command: shell}
        sub: {"*@*": {as: mise exec}, "*": routine}
      ls list ls-remote current which where doctor version registry outdated latest search reshim: {args: text, cwd: none}
      install i fmt: {args: text}
      tasks: {sub: {ls info deps: {args: text}, run: {args: task}}}
      use u: {is: ask, flags: {-g --global: danger it changes settings for every project}}
      env e set unset settings config trust activate uninstall prune upgrade up self-update plugins cache generate en shell: ask
      implode: danger it deletes outside the project
      "*": {args: task}
    routine: [mise run test, mise lint, mise exec -- go test ./..., mise x node@22 -- npm test, mise install]
    asks: [mise trust]
    always: [mise run deploy, mise use -g node@22, mise exec -- npm publish]
  nvm fnm pyenv rbenv asdf volta sdk:
    args: text
    cwd: none
    sub:
      use ls list current version versions which where: routine
      global default alias: danger it changes settings for every project
    routine: [nvm use 20, pyenv versions]
    asks: [nvm install 22]
    always: [pyenv global 3.12]
  nix:
    sub:
      develop: {flags: {-c --command: command}}
      build fmt: routine
      flake: {sub: {check show metadata: routine}}
    routine: [nix develop -c cargo test]
    always: [nix develop -c cargo publish]
  semantic-release release-it np cap kamal:
    is: danger it publishes or deploys
    always: [npx release-it, bundle exec cap staging deploy]
  hyperfine:
    args: shell
    flags: {-w --warmup -r --runs -n: text, -p --prepare -s --setup -c --cleanup: shell, --export-*: write}
    routine: [hyperfine -w 2 'go test ./...']
    always: [hyperfine ls 'npm publish']

  # ---- gh, docker, cloud, databases, remote and system tools, curl and wget ----
