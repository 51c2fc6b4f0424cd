package config

import (
	"cmp"
	"context"
	"log/slog"
	"net/mail"
	"strings"

	"github.com/handoff/handoff/bots/email"
	"github.com/handoff/handoff/relay"
	"github.com/handoff/handoff/relay/api"
)

func emailType() ChannelType {
	return ChannelType{
		Via:        "email",
		Title:      "Email",
		SendsLinks: true,
		SendFix:    func(person string) string { return "check email.smtp_url, email.from and people." + person + ".email" },
		required:   "email.smtp_url and email.from",
		variables:  []string{"SMTP_URL", "SMTP_FROM"},
		read:       readEmail,
		checkID: func(id value) {
			if address, err := mail.ParseAddress(id.Text); err != nil || address.Address != id.Text {
				id.fail("%s is not one bare email address; write it like ana@example.com", quote(id.Text))
			}
		},
	}
}

type emailProvider email.Config

func readEmail(v value) Provider {
	v.section("smtp_url", "from")
	server, from := v.get("smtp_url"), v.get("from")
	problems := len(v.report.problems)
	e := email.Config{SMTPURL: server.url("smtp://user:password@host:587", "smtp", "smtps"), From: from.string()}
	if e.SMTPURL == "" {
		return nil
	}
	if _, err := mail.ParseAddress(e.From); err != nil {
		from.fail("must be the address that mail is sent from; write it like handoff@example.com")
	}
	if _, err := email.New(e); err != nil && len(v.report.problems) == problems {
		server.fail("%s", err)
	}
	return emailProvider(e)
}

func (p emailProvider) New(*relay.Desk, *slog.Logger) (api.Channel, error) {
	return email.New(email.Config(p))
}

func (p emailProvider) Diagnose(ctx context.Context, _ []api.Target, _ map[string]string) []api.Finding {
	channel, err := email.New(email.Config(p))
	if err == nil {
		err = channel.Check(ctx)
	}
	if err != nil {
		text, fix, _ := strings.Cut(err.Error(), "; ")
		return []api.Finding{{Severity: api.Problem, Text: text, Fix: cmp.Or(fix, "check the host, port and login in email.smtp_url")}}
	}
	return []api.Finding{{Text: "the mail server lets the relay in"}}
}
