export const posts = {
  go: "Вакансия: Go-разработчик\nКомпания: Северный склад\nСтек: Go, PostgreSQL, Kafka\nЗарплата: 4000–5000$ в месяц\nКонтакты: @anna_hiring, jobs@sklad.example",
  vue: "Вакансия: Vue-разработчик\nДелаем личный кабинет для сети клиник.\nСтек: Vue, TypeScript\nЗарплата: 200 000 ₽\nКонтакты: @clinic_team",
  design: "Нужен дизайнер логотипа\nРазовая задача для кофейни у дома.\nБюджет: 30 000 ₽\nПишите @coffee_owner",
  resume: "#резюме Ищу работу тестировщиком. Опыт три года, Selenium и Postman. Мой телеграм @qa_candidate",
};

const roles = ["Go-разработчик", "Python-разработчик", "Frontend-разработчик", "DevOps-инженер", "Аналитик данных", "QA-инженер"];
const stacks = ["Go, PostgreSQL, Kafka", "Python, Django, Redis", "Vue, TypeScript", "Kubernetes, Terraform", "SQL, ClickHouse", "Java"];

/** JSON Lines of vacancies, numbered from `first`. They are much alike, so a tenant that takes them has `similarDedup` off. */
export function manyPosts(count: number, first = 0): string {
  return Array.from({ length: count }, (_, i) => {
    const n = first + i;
    const text = `Вакансия: ${roles[n % roles.length]} №${n}\nРазвиваем сервис доставки, команда из пяти человек.\nСтек: ${stacks[n % stacks.length]}\nЗарплата: ${150 + (n % 300)} 000 ₽\nКонтакты: @recruiter_${n}`;
    return JSON.stringify({ text, dialogId: `channel_${n % 20}`, channelName: `Канал ${n % 20}`, msgId: n });
  }).join("\n");
}
