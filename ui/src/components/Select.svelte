<script lang="ts" generics="Value">
  import Menu from "./Menu.svelte";
  import type { MenuItem } from "./menu";

  interface Props {
    label: string;
    /** Compared with each option's by identity. */
    value: Value;
    options: readonly (Omit<MenuItem, "onselect" | "checked"> & { value: Value })[];
    /** Shown while no option has the value. */
    placeholder?: string;
    variant?: "plain" | "quiet";
    disabled?: boolean;
    onchange?: (value: Value) => void;
  }

  let { value = $bindable(), options, placeholder = "Choose", onchange, ...rest }: Props = $props();

  const items = $derived(
    options.map((option) => ({
      ...option,
      checked: option.value === value,
      onselect() {
        if (onchange) onchange(option.value);
        else value = option.value;
      },
    })),
  );
</script>

<Menu {items} {...rest}>{items.find((item) => item.checked)?.label ?? placeholder}</Menu>
