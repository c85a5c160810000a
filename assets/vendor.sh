#!/usr/bin/env bash
# Rebuilds public/vendor from PatternFly's npm package, with only the components in use.
# Run it after adding a component to the list below. It needs npm.
set -euo pipefail
cd "$(dirname "$0")"

version=6.7.0
components=(
  Alert/alert Banner/banner Breadcrumb/breadcrumb Button/button Card/card Check/check Content/content
  DescriptionList/description-list EmptyState/empty-state FormControl/form-control HelperText/helper-text
  Label/label Masthead/masthead Menu/menu MenuToggle/menu-toggle ModalBox/modal-box Nav/nav Page/page
  Radio/radio Spinner/spinner Switch/switch Table/table Table/table-grid Tabs/tabs Title/title
)

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
npm pack --silent --pack-destination "$work" "@patternfly/patternfly@$version" >/dev/null
tar -xzf "$work"/*.tgz -C "$work" --strip-components=1

rm -rf public/vendor
mkdir -p public/vendor/fonts
cp "$work"/assets/fonts/RedHat*/*VF*.woff2 public/vendor/fonts/
{
  # The reset rules are what comes before the first font in the base sheet.
  sed '/^@font-face/,$d' "$work/patternfly-base.css"
  sed -E 's#\./assets/fonts/[A-Za-z]+/#fonts/#' "$work/base/patternfly-fonts.css"
  cat "$work"/base/patternfly-{svg-icons,variables}.css
  for component in "${components[@]}"; do
    cat "$work/components/$component.css"
  done
} | grep -v '^@charset' |
  npx --yes esbuild@0.25 --loader=css --minify --banner="/*! PatternFly $version, MIT licence */" >public/vendor/patternfly.css
