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

  # ---- gh, docker, cloud, databases, remote and system tools, curl and wget ----
