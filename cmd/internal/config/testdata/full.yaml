listen: 0.0.0.0:9000
public_url: https://handoff.example.com/
data_dir: state
database_url: postgres://handoff@db/handoff
database_connections: 6
master_key: a2tra2tra2tra2tra2tra2tra2tra2tra2tra2tra2s=
code_ttl: 5m
retention: 30d
trusted_proxies: [10.0.0.0/8, 192.0.2.7]
metrics_listen: 127.0.0.1:9100

slack: {bot_token: bot, app_token: app}
discord: {bot_token: token, api_url: http://127.0.0.1:7000/api/}
email: {smtp_url: "smtp://user:pass@mail.example.com:587", from: handoff@example.com}

people:
  ana: {slack: U012AB3CD, discord: 100000000000000001, email: ana@example.com}
  bo:
    slack: W012AB3CE
    discord: 18446744073709551615

routes:
  default:
    people: [ana, bo]
    slack_channel: C012AB3CD # one post, in place of two DMs
    typed_replies: false
    approvals: 2
    remind_after: 15m
    escalate: {after: 30m, to: oncall}
  oncall:
    people: bo
    via:
      - slack
    webhook: https://hooks.example.com/T1
    console: true

outbound: {allow: [127.0.0.1/32, "ci.internal:8443"]}
limits: {requests_per_minute: 0, open_requests: 7}
anonymous: {enabled: false, signup: true, route: oncall}
plans: {free: {calls_per_day: 50}, pro: {calls_per_day: 5000}}
upgrade: {url: https://example.com/pro, price: $12/month}
