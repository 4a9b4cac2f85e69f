# SPDX-License-Identifier: MIT
# shellcheck shell=bash
# Completion for fpgaecc(1). It does not need the bash-completion package.

_fpgaecc_devices() {
	local path
	compgen -G '/dev/fpgaecc[0-9]*'
	echo sim
	for path in "${FPGAECC_SIM_DIR:-@CMAKE_INSTALL_FULL_LIBDIR@/fpgaecc}"/libfpgaecc-sim-*.so; do
		path=${path##*/libfpgaecc-sim-}
		[[ $path == '*.so' ]] || echo "sim:${path%.so}"
	done
}

_fpgaecc_services() {
	local path
	for path in {/etc,/lib}/systemd/system/*.service; do
		path=${path##*/}
		[[ $path =~ ^[[:alnum:]:_.@-]+$ ]] && echo "${path%.service}"
	done
}

_fpgaecc() {
	# COMP_WORDS is split at ':' and '=' too, so the line is split afresh.
	local line=${COMP_LINE:0:COMP_POINT} words command='' choices='' word
	read -ra words <<<"$line"
	[[ $line == *[[:space:]] ]] && words+=('')
	local current=${words[-1]} previous=${words[-2]}
	if [[ $current == --*=* ]]; then
		previous=${current%%=*} current=${current#*=}
	fi
	for word in "${words[@]:1:${#words[@]}-2}"; do
		case $word in
		info | selftest | bench | run | enable | disable | key | top | stats | overlay | doctor | report) command=${command:-$word} ;;
		esac
	done

	case $previous in
	-d | --device) choices=$(_fpgaecc_devices) ;;
	--family) choices='zynq zynqmp' ;;
	--use) choices='sign decrypt derive sign,decrypt sign,derive' ;;
	--group) choices=$(compgen -g) ;;
	--port-width) choices='32 64 128' ;;
	--jobs | --address | --clock | --interrupt | --firmware | --count | --interval | --pid | --seconds) ;;
	-o | --output | --base | --tree | --openssl-conf | --passphrase-file | --save)
		compopt -o default 2>/dev/null
		;;
	*)
		case $command,$current in
		,-*) choices='--device --help --version' ;;
		,*) choices='info selftest bench run enable disable key top stats overlay doctor report' ;;
		info,*) choices='--device --help' ;;
		selftest,*) choices='--device --help --full' ;;
		bench,-*) choices='--device --help --json --jobs --list --masked --quiet' ;;
		report,-*) choices='--device --help --output --seconds' ;;
		bench,* | report,*) choices=$("$1" bench --list 2>/dev/null) ;;
		run,-*) choices='--device --help --engine' ;;
		run,*) compopt -o bashdefault -o default 2>/dev/null ;;
		enable,-*) choices='--device --help --engine --now' ;;
		disable,-*) choices='--help --now' ;;
		enable,* | disable,*) choices=$(_fpgaecc_services) ;;
		key,-*) choices='--help --use --group --replace --passphrase-file --private --save' ;;
		key,*)
			case $previous in
			key) choices='import generate list public reference delete' ;;
			public | reference | delete) choices=$("$1" key list 2>/dev/null | sed '1d; s/ .*//') ;;
			*) compopt -o default 2>/dev/null ;;
			esac
			;;
		top,*) choices='--help --count --interval' ;;
		stats,*) choices='--help --interval --json --prometheus' ;;
		overlay,*)
			choices='--help --family --address --clock --interrupt --port-width'
			choices+=' --firmware --base --output'
			;;
		doctor,*) choices='--device --help --openssl-conf --pid --tree' ;;
		esac
		;;
	esac

	mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$current")
	if [[ $current == *:* && $COMP_WORDBREAKS == *:* ]]; then
		COMPREPLY=("${COMPREPLY[@]#*:}")
	fi
}

complete -F _fpgaecc fpgaecc
