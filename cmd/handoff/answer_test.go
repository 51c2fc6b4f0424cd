package main

import (
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/handoff/handoff/bots/discord/discordtest"
	"github.com/handoff/handoff/bots/slack/slacktest"
	"github.com/handoff/handoff/models/dbtest"
)

func TestApprovalInSlack(t *testing.T) {
	t.Parallel()
	dbtest.Each(t, func(t *testing.T, databaseURL string) {
		tm, ctx := newTeam(t, databaseURL), testContext(t)
		answer := tm.agent.start("request_human", arguments{
			"kind": "approval", "task": "Ship the release", "wait_seconds": 45, "callback_url": tm.callbackURL,
		})
		prompt, dm := tm.slackPrompt("Ship the release"), tm.discordPrompt(anaDiscord, "Ship the release")
		equal(t, prompt.Channel, room)
		contains(t, prompt.Shown, "deployer")
		contains(t, prompt.Markup, "<@"+anaSlack+">")

		check(t, tm.slack.Click(ctx, prompt, "Deny", boSlack))
		_, err := tm.slack.Await(ctx, func(m slacktest.Message) bool { return m.OnlyFor == boSlack })
		check(t, err)
		check(t, tm.slack.Click(ctx, prompt, "Approve", anaSlack))

		got := answer()
		equal(t, got, result{ID: got.ID, Status: "approved", AnsweredBy: "ana", AnsweredVia: "slack"})
		equal(t, tm.callback(), callback{"request.approved", got})
		_, err = tm.discord.Await(ctx, anaDiscord, func(m discordtest.Message) bool {
			return m.ID == dm.ID && strings.Contains(m.Content, "Approved") &&
				!slices.ContainsFunc(m.Buttons, func(b discordtest.Button) bool { return b.Label == "Approve" })
		})
		check(t, err)
	})
}

func TestCodeInDiscordIsReadOnce(t *testing.T) {
	t.Parallel()
	dbtest.Each(t, func(t *testing.T, databaseURL string) {
		tm, ctx := newTeam(t, databaseURL), testContext(t)
		id := tm.agent.ask(arguments{"kind": "2fa_code", "task": "Finish signing in", "callback_url": tm.callbackURL})
		form, err := tm.discord.Click(ctx, tm.discordPrompt(anaDiscord, "Finish signing in"), "Enter code", anaDiscord)
		check(t, err)
		_, err = tm.discord.Submit(ctx, form.Modal, "0482 1397", anaDiscord)
		check(t, err)

		want := result{ID: id, Status: "code_ready", AnsweredBy: "ana", AnsweredVia: "discord"}
		equal(t, tm.callback(), callback{"request.code_ready", want})
		want.Code = "04821397"
		equal(t, tm.agent.wait(id), want)
		want.Status, want.Code = "done", ""
		equal(t, tm.agent.wait(id), want)

		equal(t, tm.relay.stop(syscall.SIGTERM), 0)
		printed := tm.relay.stdout.String() + tm.relay.stderr.String()
		for _, secret := range []string{"04821397", "0482 1397", tm.credentials.Key, tm.credentials.SigningSecret, slacktest.BotToken, slacktest.AppToken, discordtest.BotToken} {
			if strings.Contains(printed, secret) {
				t.Errorf("the relay printed %s", secret)
			}
		}
	})
}

func TestTypedReplies(t *testing.T) {
	t.Parallel()
	dbtest.Each(t, func(t *testing.T, databaseURL string) {
		tm := newTeam(t, databaseURL)
		id := tm.agent.ask(arguments{"kind": "approval", "task": "Drop the table"})
		tm.agent.delivered(id)
		check(t, tm.slack.Type(testContext(t), slacktest.Reply{
			User: anaSlack, Channel: room, Thread: tm.slackPrompt("Drop the table").TS, Text: "no: use staging",
		}))
		equal(t, tm.agent.wait(id), result{ID: id, Status: "denied", AnsweredBy: "ana", AnsweredVia: "slack", Note: "use staging"})

		id = tm.agent.ask(arguments{"kind": "question", "task": "Which region", "options": []string{"europe", "asia"}})
		tm.agent.delivered(id)
		tm.discord.Type(anaDiscord, "2", tm.discordPrompt(anaDiscord, "Which region").ID)
		equal(t, tm.agent.wait(id), result{ID: id, Status: "done", AnsweredBy: "ana", AnsweredVia: "discord", Answer: "asia"})
	})
}

func TestClosedDMsAreReported(t *testing.T) {
	t.Parallel()
	tm := newTeam(t, "")
	tm.discord.CloseDMs(boDiscord)
	agent := tm.relay.agent(tm.key("night-shift", "--route", "bo").Key)
	id := agent.ask(arguments{"kind": "manual", "task": "Plug it in"})
	equal(t, agent.wait(id), result{ID: id, Status: "pending", Unreachable: true})
}

func TestRequestOutlivesTheRelay(t *testing.T) {
	t.Parallel()
	dbtest.Each(t, func(t *testing.T, databaseURL string) {
		tm := newTeam(t, databaseURL)
		waiting := tm.agent.start("request_human", arguments{
			"kind": "approval", "task": "Ship the release", "wait_seconds": 45, "callback_url": tm.callbackURL,
		})
		prompt := tm.discordPrompt(anaDiscord, "Ship the release")
		equal(t, tm.relay.stop(syscall.SIGTERM), 0)
		got := waiting()
		equal(t, got.Status, "pending")

		tm.start()
		tm.relay.stop(syscall.SIGKILL)
		tm.start()
		_, err := tm.discord.Click(testContext(t), prompt, "Approve", anaDiscord)
		check(t, err)
		want := result{ID: got.ID, Status: "approved", AnsweredBy: "ana", AnsweredVia: "discord"}
		equal(t, tm.agent.wait(got.ID), want)
		equal(t, tm.callback(), callback{"request.approved", want})
	})
}
