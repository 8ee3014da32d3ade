#!/usr/bin/env bash
# Keeps the results of every commit on the branch bench-history of the remote `origin`.
#   history.sh fetch DIR   checks the branch out at DIR, or starts it there if there is none
#   history.sh save DIR    commits what was added to DIR, and pushes it
set -euo pipefail
branch=bench-history
dir=${2:-}

case $#:${1:-} in
    2:fetch)
        # An unreachable remote stops the script here, and is never taken for an empty history.
        remote=$(git ls-remote origin "refs/heads/$branch")
        if [ -n "$remote" ]; then
            git fetch --quiet origin "refs/heads/$branch"
            git worktree add --quiet --detach "$dir" FETCH_HEAD
        else
            git worktree add --quiet --detach "$dir"
            git -C "$dir" switch --quiet --orphan "$branch"
        fi
        ;;
    2:save)
        cd "$dir"
        git add --all
        ! git diff --cached --quiet || exit 0
        as_bot=(-c 'user.name=github-actions[bot]' -c 'user.email=github-actions[bot]@users.noreply.github.com')
        git "${as_bot[@]}" commit --quiet --message "Add the results of a run"
        # Another run may have pushed meanwhile. Its files have other names, or the same content.
        for _ in 1 2 3; do
            git push --quiet origin "HEAD:refs/heads/$branch" && exit 0
            git "${as_bot[@]}" pull --quiet --rebase origin "$branch"
        done
        exit 1
        ;;
    *)
        echo "usage: $0 fetch|save DIR" >&2
        exit 2
        ;;
esac
