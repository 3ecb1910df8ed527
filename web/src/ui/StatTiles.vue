<template>
  <div class="tiles"><slot /></div>
</template>

<style scoped>
.tiles {
  display: grid;
  grid-template-columns: repeat(auto-fit, minmax(140px, 1fr));
  gap: 12px;
}
.tiles:has(> :nth-child(3):last-child) {
  grid-template-columns: repeat(3, minmax(0, 1fr));
}

@media (width < 760px) {
  .tiles {
    gap: 8px;
  }
  .tiles :deep(.tile) {
    padding: 10px;
  }
  .tiles :deep(.value) {
    font-size: 18px;
  }
}
</style>
